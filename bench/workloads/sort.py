from bench.tables import orders


def run() -> None:
    orders().select("id", "customer", "price").sort("price", "customer").sink_csv("out/sorted.csv")
