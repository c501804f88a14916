int64 id
int64 api_id
