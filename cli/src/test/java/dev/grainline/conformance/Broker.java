package dev.grainline.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.ExecutionException;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.serialization.StringDeserializer;

/** A real Kafka broker on loopback, in a process of its own. */
final class Broker implements AutoCloseable {
  static final String JAVA = Path.of(System.getProperty("java.home"), "bin", "java").toString();

  private final String address;
  private final Process process;
  private final Admin admin;

  /** Starts the one whose jars the file {@code grainline.kafka.classpath} lists. */
  Broker(Path folder) throws IOException, InterruptedException {
    String jars =
        Files.readString(Path.of(System.getProperty("grainline.kafka.classpath"))).strip();
    String controller = freeAddress();
    address = freeAddress();
    Path settings =
        Files.writeString(
            folder.resolve("broker.properties"),
            """
            process.roles=broker,controller
            node.id=1
            controller.quorum.voters=1@%1$s
            controller.listener.names=CONTROLLER
            listeners=PLAINTEXT://%2$s,CONTROLLER://%1$s
            log.dirs=data
            auto.create.topics.enable=false
            offsets.topic.replication.factor=1
            offsets.topic.num.partitions=1
            transaction.state.log.replication.factor=1
            transaction.state.log.num.partitions=1
            transaction.state.log.min.isr=1
            log.cleaner.dedupe.buffer.size=4000000
            """
                .formatted(controller, address));
    Process format =
        java(
            folder,
            jars,
            "kafka.tools.StorageTool",
            "format",
            "--cluster-id=" + Uuid.randomUuid(),
            "-c",
            settings.toString());
    assertThat(format.waitFor()).as(Files.readString(folder.resolve("broker.log"))).isZero();
    process = java(folder, jars, "kafka.Kafka", settings.toString());
    Runtime.getRuntime().addShutdownHook(new Thread(process::destroyForcibly));
    admin = Admin.create(client());
  }

  /** An address on loopback at which nothing listens. */
  static String freeAddress() throws IOException {
    try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      return "127.0.0.1:" + socket.getLocalPort();
    }
  }

  String address() {
    return address;
  }

  /** Makes a topic, which the connection {@code bus} reaches. */
  Outlet topic(String name, int partitions) throws ExecutionException, InterruptedException {
    admin.createTopics(List.of(new NewTopic(name, partitions, (short) 1))).all().get();
    return new Outlet(
        "connections: {bus: {type: kafka, servers: '" + address + "'}}",
        "{connection: bus, topic: " + name + "}",
        new Subscriber(() -> bodies(name)),
        unused -> {});
  }

  /** How many records have been written to a topic, committed or not. */
  long written(String topic) {
    try (KafkaConsumer<String, String> consumer = consumer("read_uncommitted")) {
      return consumer.endOffsets(partitions(consumer, topic)).values().stream()
          .mapToLong(Long::longValue)
          .sum();
    }
  }

  /** What a {@code read_committed} consumer sees, once no transaction is open. */
  List<String> bodies(String topic) {
    Map<Integer, List<String>> ends = new HashMap<>();
    Map<String, List<JsonObject>> events = new LinkedHashMap<>();
    for (ConsumerRecord<String, String> record : committed(topic)) {
      JsonObject line = JsonParser.parseString(record.value()).getAsJsonObject();
      if (line.has("status")) {
        ends.computeIfAbsent(record.partition(), unused -> new ArrayList<>()).add(record.value());
      } else {
        assertThat(record.key()).isEqualTo(line.get("key").toString());
        String id = line.getAsJsonObject("transaction").get("id").getAsString();
        events.computeIfAbsent(id, unused -> new ArrayList<>()).add(line);
      }
    }
    List<String> order = ends.getOrDefault(0, List.of());
    ends.values().forEach(own -> assertThat(own).containsExactlyInAnyOrderElementsOf(order));
    List<String> bodies = new ArrayList<>();
    for (String end : order) {
      String id = JsonParser.parseString(end).getAsJsonObject().get("id").getAsString();
      bodies.add(
          Stream.ofNullable(events.remove(id))
                  .flatMap(List::stream)
                  .sorted(
                      Comparator.comparing(
                          each ->
                              each.getAsJsonObject("transaction").get("total_order").getAsLong()))
                  .map(each -> each + "\n")
                  .collect(Collectors.joining())
              + end);
    }
    assertThat(events).as("events of bodies that never end").isEmpty();
    return bodies;
  }

  @Override
  public void close() {
    admin.close(Duration.ZERO);
    process.destroyForcibly().onExit().join();
  }

  private List<ConsumerRecord<String, String>> committed(String topic) {
    List<ConsumerRecord<String, String>> records = new ArrayList<>();
    try (KafkaConsumer<String, String> all = consumer("read_uncommitted");
        KafkaConsumer<String, String> consumer = consumer("read_committed")) {
      List<TopicPartition> partitions = partitions(consumer, topic);
      Map<TopicPartition, Long> ends = all.endOffsets(partitions);
      consumer.assign(partitions);
      consumer.seekToBeginning(partitions);
      long deadline = System.nanoTime() + Duration.ofSeconds(60).toNanos();
      while (partitions.stream().anyMatch(each -> consumer.position(each) < ends.get(each))) {
        assertThat(deadline - System.nanoTime()).as("a transaction was left open").isPositive();
        consumer.poll(Duration.ofMillis(20)).forEach(records::add);
      }
    }
    return records;
  }

  private KafkaConsumer<String, String> consumer(String isolation) {
    Properties settings = client();
    settings.setProperty("isolation.level", isolation);
    settings.setProperty("fetch.max.wait.ms", "10");
    return new KafkaConsumer<>(settings, new StringDeserializer(), new StringDeserializer());
  }

  private Properties client() {
    Properties settings = new Properties();
    settings.setProperty("bootstrap.servers", address);
    settings.setProperty("enable.metrics.push", "false");
    return settings;
  }

  private static List<TopicPartition> partitions(
      KafkaConsumer<String, String> consumer, String topic) {
    return consumer.partitionsFor(topic).stream()
        .map(each -> new TopicPartition(topic, each.partition()))
        .toList();
  }

  private static Process java(Path folder, String jars, String... arguments) throws IOException {
    ProcessBuilder command =
        new ProcessBuilder(
            JAVA, "-Xmx300m", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-cp", jars);
    command.command().addAll(List.of(arguments));
    return command
        .directory(folder.toFile())
        .redirectErrorStream(true)
        .redirectOutput(folder.resolve("broker.log").toFile())
        .start();
  }
}
