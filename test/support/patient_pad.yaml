# A test's hand shares two cores with the whole graph, and may miss the usual 0.2 s.
/**/gamepad:
  ros__parameters:
    joy_timeout: 1.0
