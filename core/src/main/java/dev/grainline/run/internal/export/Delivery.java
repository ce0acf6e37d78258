package dev.grainline.run.internal.export;

import dev.grainline.diagnostic.GrainlineException;
import dev.grainline.engine.Session;
import dev.grainline.ingest.internal.remote.Connection;
import dev.grainline.project.Project;
import dev.grainline.project.internal.ExportTarget;
import dev.grainline.run.Bench;
import dev.grainline.run.Warehouse;
import dev.grainline.run.internal.export.Outbox.Part;
import dev.grainline.spi.FileStore;
import dev.grainline.spi.Sink;
import dev.grainline.sql.Column;
import dev.grainline.sql.TableName;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Sends queued bodies of work, in order, and records each one that has arrived. */
final class Delivery {
  /**
   * Threads that send to one place take turns, so that its files appear in the order of their
   * names.
   */
  private static final Map<String, Object> TURNS = new ConcurrentHashMap<>();

  private record Share(ExportedModel model, Part part) {}

  private final Warehouse warehouse;
  private final Bench bench;

  Delivery(Warehouse warehouse, Bench bench) {
    this.warehouse = warehouse;
    this.bench = bench;
  }

  /** The shapes of a part's table, under the model's own names. */
  static ChangeSql sql(Session session, TableName changes, Part part) {
    List<Column> columns =
        session
            .columns(changes)
            .orElseThrow(
                () ->
                    GrainlineException.failed(
                        changes
                            + " held changes that were not yet sent, and has been dropped\n  start its subscribers anew: grainline export --resend MODEL"));
    int split = 1 + part.before().columns().size();
    return new ChangeSql(
        session.dialect(),
        named(columns.subList(1, split), part.before().columns()),
        part.before().key(),
        named(columns.subList(split, columns.size()), part.after().columns()),
        part.after().key());
  }

  /**
   * Sends to one place all that these models, which are in build order, owe it.
   *
   * @return how many events were sent
   * @throws GrainlineException if it cannot be reached; what is left stays queued
   */
  long send(List<ExportedModel> models, ExportTarget target) {
    Map<String, List<Share>> bodies =
        models.stream()
            .flatMap(
                model ->
                    model.stored().stream()
                        .flatMap(outbox -> outbox.parts().stream())
                        .filter(part -> part.owedTo().contains(target.name()))
                        .map(part -> new Share(model, part)))
            .sorted(Comparator.comparingLong(share -> share.part().number()))
            .collect(
                Collectors.groupingBy(
                    share -> share.part().id(), LinkedHashMap::new, Collectors.toList()));
    long events = 0;
    synchronized (TURNS.computeIfAbsent(target.name(), unused -> new Object())) {
      for (List<Share> body : bodies.values()) {
        events += sendBody(body, target);
        bench.record(
            List.of(),
            body.stream()
                .map(
                    share ->
                        share
                            .model()
                            .note(
                                share
                                    .model()
                                    .stored()
                                    .orElseThrow()
                                    .changing(
                                        part ->
                                            part.id().equals(share.part().id())
                                                ? part.owedOnlyTo(
                                                    place -> !place.equals(target.name()))
                                                : part)))
                .toList());
      }
    }
    return events;
  }

  private long sendBody(List<Share> body, ExportTarget target) {
    Share first = body.get(0);
    try (Sink.Channel channel =
        open(target, "grainline-" + first.model().stored().orElseThrow().stream())) {
      BodyWriter writer = new BodyWriter(channel, first.part());
      for (Share share : body) {
        writer.add(
            bench.session(),
            share.model().model().name(),
            share.model().table(share.part().slot()),
            share.part());
      }
      writer.end(body.stream().allMatch(share -> share.part().isSnapshot()));
      return writer.events();
    } catch (IOException e) {
      String what = "cannot export to " + target.address();
      throw target
          .connection()
          .map(connection -> connection.failure(what, e))
          .orElseGet(() -> GrainlineException.failed(what + ": " + reason(e)));
    }
  }

  private Sink.Channel open(ExportTarget target, String producer) throws IOException {
    Project project = warehouse.project();
    if (target.connection().isEmpty()) {
      return new BodyFiles(project.directory().resolve(target.address()));
    }
    Connection connection = target.connection().get();
    return connection.type() instanceof Sink sink
        ? sink.open(connection.settings().get(), target.address(), producer)
        : new BodyFiles(
            ((FileStore) connection.type()).open(connection.settings().get()),
            target.address(),
            project.workDirectory().resolve("exports"));
  }

  private static String reason(IOException failure) {
    return failure instanceof FileSystemException file && file.getReason() == null
        ? file.getFile() + " is not a folder that this user can write to"
        : String.valueOf(failure.getMessage());
  }

  private static List<Column> named(List<Column> columns, List<String> names) {
    return IntStream.range(0, names.size())
        .mapToObj(i -> columns.get(i).named(names.get(i)))
        .toList();
  }
}
