package dev.grainline.kafka.internal;

import static java.util.Objects.requireNonNull;

import com.google.gson.JsonPrimitive;
import dev.grainline.config.Settings;
import dev.grainline.spi.Sink;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerGroupMetadata;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.PartitionInfo;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.InvalidProducerEpochException;
import org.apache.kafka.common.errors.ProducerFencedException;
import org.apache.kafka.common.errors.RecordTooLargeException;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.jspecify.annotations.Nullable;

/**
 * Sends each body in one transaction. The same transaction commits the body's number as the offset
 * of a consumer group, so that the broker itself can tell a later run what has been delivered.
 */
final class KafkaChannel implements Sink.Channel {
  private static final Duration PATIENCE = Duration.ofSeconds(20);

  /** The most that a broker allows by default. */
  private static final Duration LONGEST_TRANSACTION = Duration.ofMinutes(15);

  private final Properties settings = new Properties();
  private final String topic;
  private final String name;
  private final AtomicReference<@Nullable Exception> failure = new AtomicReference<>();
  private @Nullable Producer<String, String> producer;
  private @Nullable ConsumerGroupMetadata group;
  private List<PartitionInfo> partitions = List.of();
  private String id = "";
  private long number;
  private boolean isOpen;

  private KafkaChannel(Settings connection, String topic, String name) {
    this.topic = topic;
    this.name = name + "-" + topic;
    settings.setProperty("enable.metrics.push", "false");
    settings.setProperty("max.block.ms", Long.toString(PATIENCE.toMillis()));
    settings.setProperty("transaction.timeout.ms", Long.toString(LONGEST_TRANSACTION.toMillis()));
    settings.setProperty("batch.size", "262144");
    connection
        .get(KafkaSink.PROPERTIES)
        .forEach(each -> settings.setProperty(each.name(), each.value()));
    settings.setProperty("bootstrap.servers", String.join(",", connection.get(KafkaSink.SERVERS)));
    settings.setProperty("transactional.id", this.name);
    settings.setProperty("group.id", this.name);
    settings.setProperty("enable.auto.commit", "false");
  }

  static Sink.Channel open(Settings connection, String topic, String name) {
    return new KafkaChannel(connection, topic, name);
  }

  /** Starting fences any earlier producer, and ends its transaction one way or the other. */
  @Override
  public boolean begin(String id, long number) throws IOException {
    this.id = id;
    this.number = number;
    try (Consumer<String, String> progress =
        new KafkaConsumer<>(settings, new StringDeserializer(), new StringDeserializer())) {
      if (producer == null) {
        producer = new KafkaProducer<>(settings, new StringSerializer(), new StringSerializer());
        producer.initTransactions();
      }
      partitions = producer.partitionsFor(topic);
      OffsetAndMetadata last = progress.committed(Set.of(marker()), PATIENCE).get(marker());
      if (last != null && last.offset() >= number) {
        return false;
      }
      group = progress.groupMetadata();
      producer.beginTransaction();
      isOpen = true;
      return true;
    } catch (KafkaException | IllegalArgumentException e) {
      throw explained(e);
    }
  }

  @Override
  public void event(String key, String event) throws IOException {
    send(new ProducerRecord<>(topic, key, event));
  }

  /** Every partition gets the end, since a consumer may read only some. */
  @Override
  public void commit(String end) throws IOException {
    for (PartitionInfo partition : partitions) {
      send(
          new ProducerRecord<>(
              topic,
              partition.partition(),
              "{\"transaction\":" + new JsonPrimitive(id) + "}",
              end));
    }
    try {
      requireNonNull(producer)
          .sendOffsetsToTransaction(
              Map.of(marker(), new OffsetAndMetadata(number, id)), requireNonNull(group));
      producer.commitTransaction();
      isOpen = false;
    } catch (KafkaException | IllegalStateException e) {
      throw explained(Objects.requireNonNullElse(failure.get(), e));
    }
  }

  /** A transaction that is left open would hold consumers up until it timed out. */
  @Override
  public void close() {
    if (producer == null) {
      return;
    }
    try {
      if (isOpen) {
        producer.abortTransaction();
      }
    } catch (KafkaException | IllegalStateException fencedOrCutOff) {
      // The next producer of this name ends it.
    } finally {
      producer.close(Duration.ZERO);
    }
  }

  /**
   * It waits while the producer's buffer is full, so memory is bounded whatever the body's size.
   */
  @SuppressWarnings("FutureReturnValueIgnored") // The callback hears of a failure.
  private void send(ProducerRecord<String, String> record) throws IOException {
    try {
      requireNonNull(producer).send(record, (sent, error) -> failure.compareAndSet(null, error));
    } catch (KafkaException | IllegalStateException e) {
      failure.compareAndSet(null, e);
    }
    Exception first = failure.get();
    if (first != null) {
      throw explained(first);
    }
  }

  private TopicPartition marker() {
    return new TopicPartition(topic, 0);
  }

  private static IOException explained(Exception failure) {
    Throwable cause = failure;
    while (cause.getCause() != null) {
      cause = cause.getCause();
    }
    String fix =
        "check the connection's servers and properties, and what this user may do to the topic";
    if (cause instanceof RecordTooLargeException) {
      fix =
          "a row is too large for one message: raise max.request.size in the connection's properties, and max.message.bytes on the topic";
    } else if (cause instanceof ProducerFencedException
        || cause instanceof InvalidProducerEpochException) {
      fix =
          "another run has taken over, or the body took longer than transaction.timeout.ms, which the broker's transaction.max.timeout.ms limits";
    } else if (cause instanceof TimeoutException) {
      fix = "check that the broker is up, and that the topic exists";
    }
    return new IOException(
        Objects.toString(cause.getMessage(), "the broker refused").lines().findFirst().orElse("")
            + "\n"
            + fix);
  }
}
