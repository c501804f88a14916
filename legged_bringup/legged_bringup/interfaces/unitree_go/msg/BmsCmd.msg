uint8 off
uint8[3] reserve
