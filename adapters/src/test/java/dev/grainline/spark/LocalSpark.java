package dev.grainline.spark;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/**
 * Starts a real Spark Thrift server with an Iceberg catalog on loopback, and writes its address to
 * {@code tests.properties}. The server stops when this JVM ends, however it ends.
 */
public final class LocalSpark {
  private static final Duration LONGEST_START = Duration.ofMinutes(5);

  /** Kept, since the server's input would otherwise close when this is collected. */
  private static final List<Process> SERVERS = new ArrayList<>();

  private LocalSpark() {}

  /**
   * Takes a folder of further jars, Iceberg's among them, and a folder that it may empty and use.
   */
  public static void main(String[] arguments) throws IOException, InterruptedException {
    Path jars = Path.of(Objects.toString(System.getenv("SPARK_HOME"), ""), "jars");
    if (!Files.isDirectory(jars)) {
      throw new IOException(
          "-Pspark needs Spark 4.1: name its folder in SPARK_HOME, or run under .ci/with-spark");
    }
    Path home = Path.of(arguments[1]).toAbsolutePath();
    new ProcessBuilder("rm", "-rf", home.toString()).start().waitFor();
    Files.createDirectories(home);
    int port;
    try (ServerSocket free = new ServerSocket(0, 0, InetAddress.getLoopbackAddress())) {
      port = free.getLocalPort();
    }
    Files.writeString(home.resolve("log4j2.properties"), "rootLogger.level = off\n");
    Files.writeString(home.resolve("options"), options(home));
    // The shell's input is a pipe from this JVM, which closes even if the JVM is killed.
    ProcessBuilder command =
        new ProcessBuilder(
                "sh",
                "-c",
                "exec 3<&0; \"$0\" @options -cp \"$1/*:$2/*\" org.apache.spark.sql.hive.thriftserver.HiveThriftServer2"
                    + " --hiveconf hive.server2.thrift.bind.host=127.0.0.1 --hiveconf hive.server2.thrift.port=$3"
                    + " --hiveconf hive.server2.enable.doAs=false & server=$!; (read -r line <&3; kill -9 $server) & wait $server",
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                jars.toString(),
                Path.of(arguments[0]).toAbsolutePath().toString(),
                Integer.toString(port))
            .directory(home.toFile())
            .redirectErrorStream(true)
            .redirectOutput(home.resolve("server.log").toFile());
    command.environment().put("SPARK_LOCAL_IP", "127.0.0.1");
    Process server = command.start();
    SERVERS.add(server);
    for (Instant end = Instant.now().plus(LONGEST_START); !listens(port); Thread.sleep(500)) {
      if (!server.isAlive() || Instant.now().isAfter(end)) {
        throw new IOException("Spark did not start: see " + home.resolve("server.log"));
      }
    }
    Files.writeString(
        home.resolve("tests.properties"),
        "grainline.spark.url=jdbc:hive2://127.0.0.1:" + port + "\n");
    System.out.println("Spark is at port " + port + ", with its log in " + home);
  }

  /**
   * The tests' tables are tiny, so nothing is compiled for a query, and no shuffle is split. A
   * sample of the suite ends before the optimizing compiler would pay.
   */
  private static String options(Path home) {
    String opens =
        Stream.of(
                "java.lang",
                "java.lang.invoke",
                "java.lang.reflect",
                "java.io",
                "java.net",
                "java.nio",
                "java.util",
                "java.util.concurrent",
                "java.util.concurrent.atomic",
                "sun.nio.ch",
                "sun.nio.cs",
                "sun.security.action",
                "sun.util.calendar")
            .map(name -> "--add-opens=java.base/" + name + "=ALL-UNNAMED\n")
            .collect(joining());
    return opens
        + """
        -Xms2g -Xmx4g -Xmn1g -Xss8m -XX:+UseParallelGC -XX:ReservedCodeCacheSize=768m %2$s
        -Dlog4j2.configurationFile=log4j2.properties
        -Dspark.master=local[2]
        -Dspark.ui.enabled=false
        -Dspark.driver.host=127.0.0.1
        -Dspark.driver.bindAddress=127.0.0.1
        -Dspark.local.dir=tmp
        -Dspark.ui.retainedJobs=10 -Dspark.ui.retainedStages=10 -Dspark.sql.ui.retainedExecutions=10
        -Dspark.sql.maxPlanStringLength=20000 -Dspark.sql.ui.explainMode=simple
        -Dspark.sql.catalogImplementation=in-memory
        -Dspark.sql.shuffle.partitions=2
        -Dspark.sql.adaptive.enabled=false
        -Dspark.sql.codegen.wholeStage=false
        -Dspark.sql.codegen.factoryMode=NO_CODEGEN
        -Dspark.hadoop.fs.file.impl=com.globalmentor.apache.hadoop.fs.BareLocalFileSystem
        -Dspark.sql.extensions=org.apache.iceberg.spark.extensions.IcebergSparkSessionExtensions
        -Dspark.sql.catalog.iceberg=org.apache.iceberg.spark.SparkCatalog
        -Dspark.sql.catalog.iceberg.type=jdbc
        -Dspark.sql.catalog.iceberg.jdbc.schema-version=V1
        "-Dspark.sql.catalog.iceberg.warehouse=%1$s/warehouse"
        "-Dspark.sql.catalog.iceberg.uri=jdbc:sqlite:%1$s/catalog.db?busy_timeout=30000&synchronous=OFF"
        """
            .formatted(
                home,
                System.getProperty("grainline.spark.sample") == null
                    ? ""
                    : "-XX:TieredStopAtLevel=1");
  }

  private static boolean listens(int port) {
    try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), port)) {
      return socket.isConnected();
    } catch (IOException notYet) {
      return false;
    }
  }
}
