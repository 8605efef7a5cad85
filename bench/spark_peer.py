"""For spark-submit: spark_peer.py WORKLOAD. A run on a few rows first warms the executors up."""

import sys
import time

from pyspark.sql import DataFrame, SparkSession, functions

# Unused columns are never parsed.
SCHEMA = (
    "id long, customer string, region string, product string, quantity long, price double,"
    " status string, placed string"
)


def route(orders: DataFrame) -> None:
    kept = orders.where("status <> 'cancelled'").selectExpr("id", "customer", "quantity * price AS total")
    sized = kept.selectExpr(
        "*", "CASE WHEN total >= 5000 THEN 0 WHEN total >= 1000 THEN 1 ELSE 2 END AS size"
    )
    sized.write.partitionBy("size").csv("out/orders", mode="overwrite", header=True)


def many(orders: DataFrame) -> None:
    spent = orders.groupBy("customer").agg(functions.sum("price"))
    spent.write.csv("out/spent", mode="overwrite", header=True)


def main() -> None:
    # Concurrent writers spare route a sort by partition.
    settings = SparkSession.builder.config("spark.sql.maxConcurrentOutputFileWriters", "3")
    spark = settings.config("spark.sql.shuffle.partitions", "4").getOrCreate()
    job = {"route": route, "many": many}[sys.argv[1]]
    orders = spark.read.csv("data/orders.csv", SCHEMA, header=True)
    job(orders.limit(500_000))
    start = time.perf_counter()
    job(orders)
    print("seconds", time.perf_counter() - start)


if __name__ == "__main__":
    main()
