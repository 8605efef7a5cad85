# `make test-spark [ONLY=samples]` runs pipelines on a cluster of two executors, all on loopback.

SPARK_ENV := $(CACHE)/spark
WITH_SPARK := env PATH='$(SPARK_ENV)/bin':"$$PATH" SPARK_HOME='$(SPARK_ENV)/lib/python3.11/site-packages/pyspark' \
  SPARK_SCALA_VERSION=2.13 SPARK_LOCAL_IP=127.0.0.1 PYSPARK_PYTHON='$(SPARK_ENV)/bin/python'

.PHONY: test-spark spark-env
test-spark: spark-env | $(AFTER_DEPS)
	@$(MAKE) all
	@BEAMCC='$(abspath $(BUILD))/beamcc' $(WITH_SPARK) python -B -m unittest -v $(addprefix -k ,$(ONLY_WORDS)) \
	  tests.spark.test_cluster

spark-env:
	@command -v java >/dev/null || $(MAKE) deps PACKAGES=default-jre-headless
	@tests/install_env.sh '$(SPARK_ENV)' tests/spark/packages.txt
