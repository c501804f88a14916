int64 id
