# Sourced, in the checkout's root, by the scripts that run Spark jobs. It takes Spark from Maven Central.
# A job's master, workers and executors get a network with only loopback, and all end with the job. Needs root.

. .mvn/find-jdk.sh
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
export SPARK_HOME=$work/spark SPARK_SCALA_VERSION=2.13 SPARK_LOCAL_IP=127.0.0.1 SPARK_LOCAL_DIRS=$work/scratch

# Compiles the manual's program together with these sources.
prepare_spark() {
  local entry entries
  mkdir -p "$SPARK_HOME"/{jars,conf} "$work"/{classes,lib,scratch}
  touch "$SPARK_HOME/RELEASE"
  printf '%s\n' rootLogger.level=error rootLogger.appenderRef.all.ref=all appender.all.{type=Console,name=all,target=SYSTEM_ERR} \
    >"$SPARK_HOME/conf/log4j2.properties"
  cat >"$work/pom.xml" <<END
<project><modelVersion>4.0.0</modelVersion><groupId>com.example</groupId><artifactId>spark</artifactId><version>1</version>
<dependencies><dependency>
<groupId>org.apache.spark</groupId><artifactId>spark-core_2.13</artifactId><version>4.3.0</version>
</dependency></dependencies></project>
END
  ./mvnw -B -q -f "$work/pom.xml" dependency:copy-dependencies "-DoutputDirectory=$SPARK_HOME/jars"

  IFS=: read -ra entries <<<"$(./roundhouse classpath)"
  for entry in "${entries[@]}"; do
    if [[ -d $entry ]]; then
      "$JAVA_HOME/bin/jar" cf "$work/lib/$(basename "${entry%/target/classes}").jar" -C "$entry" .
    elif [[ $entry != */slf4j-* ]]; then
      cp "$entry" "$work/lib"
    fi
  done
  tests/lab/listing spark.md SparkSum.java >"$work/SparkSum.java"
  "$JAVA_HOME/bin/javac" -proc:none -cp "$SPARK_HOME/jars/*:$work/lib/*" -d "$work/classes" "$work/SparkSum.java" "$@"
  "$JAVA_HOME/bin/jar" cf "$work/job.jar" -C "$work/classes" .
}

# spark_submit EXECUTORS CLASS [SUBMIT-OPTION ...] gives each executor a process and one task slot.
spark_submit() {
  local jars=("$work"/lib/*.jar)
  timeout --kill-after 5 600 unshare --net --uts --pid --fork --kill-child --mount-proc \
    bash -c 'hostname localhost && ip link set lo up && "$@"' - \
    "$JAVA_HOME/bin/java" -Xmx3g --add-opens=java.base/{java.lang,java.lang.invoke,java.nio,sun.nio.ch}=ALL-UNNAMED \
    -cp "$SPARK_HOME/conf:$SPARK_HOME/jars/*" org.apache.spark.deploy.SparkSubmit \
    --master "local-cluster[$1,1,2048]" --conf spark.executor.memory=2g --conf spark.ui.enabled=false \
    --conf spark.scheduler.minRegisteredResourcesRatio=1 --jars "$(IFS=,; echo "${jars[*]}")" \
    --class "$2" "${@:3}" "$work/job.jar" </dev/null
}
