package dev.grainline.run.internal.export;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import dev.grainline.diagnostic.GrainlineException;
import dev.grainline.ingest.internal.remote.Connection;
import dev.grainline.project.Project;
import dev.grainline.project.internal.ExportTarget;
import dev.grainline.run.Bench;
import dev.grainline.run.Warehouse;
import dev.grainline.run.internal.export.Outbox.Body;
import dev.grainline.run.internal.export.Outbox.Part;
import dev.grainline.spi.FileStore;
import dev.grainline.spi.Sink;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Sends queued bodies of work to one place, in order, and records each one that has arrived. */
final class Delivery {
  private record Share(ExportStore store, Part part) {
    int position() {
      return part.body().members().indexOf(store.identity());
    }
  }

  private final Warehouse warehouse;
  private final ExportTarget target;
  private final List<ExportStore> stores;
  private final List<Share> shares = new ArrayList<>();
  private final AbsentRows absent = new AbsentRows();

  /**
   * Takes what some models owe a place. A body goes whole, so that includes every model that shares
   * one with them, even if it has left their group since.
   */
  Delivery(Warehouse warehouse, ExportTarget target, List<ExportStore> first) {
    this.warehouse = warehouse;
    this.target = target;
    this.stores = new ArrayList<>(first);
    for (int i = 0; i < stores.size(); i++) {
      ExportStore store = stores.get(i);
      for (Part part : owed(store)) {
        shares.add(new Share(store, part));
        part.body().members().stream()
            .map(identity -> new ExportStore(warehouse, identity))
            .filter(other -> !stores.contains(other))
            .filter(other -> owed(other).stream().anyMatch(its -> its.body().equals(part.body())))
            .forEach(stores::add);
      }
    }
  }

  /** Those that have something to send. */
  List<ExportStore> senders() {
    return shares.stream().map(Share::store).distinct().toList();
  }

  /**
   * Sends it all.
   *
   * @return how many events were sent of each model
   * @throws GrainlineException if the place cannot be reached; what is left stays queued
   */
  Map<String, Long> send(Bench bench) {
    Map<Body, List<Share>> bodies =
        shares.stream()
            .sorted(
                Comparator.<Share>comparingLong(share -> share.part().body().number())
                    .thenComparingInt(Share::position))
            .collect(groupingBy(share -> share.part().body(), LinkedHashMap::new, toList()));
    Map<String, Long> events = new LinkedHashMap<>();
    bodies.forEach(
        (body, parts) -> {
          send(bench, body, parts).forEach((model, count) -> events.merge(model, count, Long::sum));
          bench.record(
              List.of(),
              parts.stream()
                  .flatMap(
                      share ->
                          share.store().note(old -> old.delivered(body, target.name())).stream())
                  .toList());
        });
    return events;
  }

  private List<Part> owed(ExportStore store) {
    return store.outbox().map(outbox -> outbox.owedTo(target.name())).orElse(List.of());
  }

  private Map<String, Long> send(Bench bench, Body body, List<Share> parts) {
    String producer = "grainline-" + parts.get(0).store().outbox().orElseThrow().stream();
    try (Sink.Channel channel = open(producer)) {
      if (!channel.begin(body.id(), body.number())) {
        absent.clear();
        return Map.of();
      }
      BodyWriter writer = new BodyWriter(channel, body, absent);
      for (Share share : parts) {
        writer.add(bench.session(), share.store(), share.part());
      }
      return writer.end();
    } catch (IOException e) {
      String what = "cannot export to " + target.address();
      throw target
          .connection()
          .map(connection -> connection.failure(what, e))
          .orElseGet(() -> GrainlineException.failed(what + ": " + reason(e)));
    }
  }

  private Sink.Channel open(String producer) throws IOException {
    Project project = warehouse.project();
    if (target.connection().isEmpty()) {
      return new BodyFiles(project.directory().resolve(target.address()), producer);
    }
    Connection connection = target.connection().get();
    return connection.type() instanceof Sink sink
        ? sink.open(connection.settings().get(), target.address(), producer)
        : new BodyFiles(
            ((FileStore) connection.type()).open(connection.settings().get()),
            target.address(),
            BodyFiles.uploads(project),
            producer);
  }

  private static String reason(IOException failure) {
    return failure instanceof FileSystemException file && file.getReason() == null
        ? file.getFile() + " is not a folder that this user can write to"
        : String.valueOf(failure.getMessage());
  }
}
