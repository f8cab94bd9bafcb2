"""Tags document archives: reads them as a stream, and keeps the result as Parquet shards."""
