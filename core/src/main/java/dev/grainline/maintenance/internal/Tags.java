package dev.grainline.maintenance.internal;

import static java.util.stream.Collectors.toSet;

import com.google.gson.JsonObject;
import dev.grainline.diagnostic.GrainlineException;
import dev.grainline.diagnostic.Suggestions;
import dev.grainline.engine.Storage;
import dev.grainline.ledger.Entry;
import dev.grainline.ledger.Ledger;
import dev.grainline.ledger.StateJson;
import dev.grainline.ledger.Trail;
import dev.grainline.maintenance.Holding;
import dev.grainline.materialization.Node;
import dev.grainline.materialization.Timing;
import dev.grainline.model.Ref;
import dev.grainline.project.Project;
import dev.grainline.run.Bench;
import dev.grainline.run.Warehouse;
import dev.grainline.run.internal.publish.TableVersions;
import dev.grainline.sql.TableName;
import dev.grainline.time.IntervalSet;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/**
 * Names for the state of some models, which the ledger keeps, and Iceberg too where the engine can.
 */
public final class Tags {
  private static final String KIND = Entry.NOTE + "tag:";

  /**
   * One source or model under a tag.
   *
   * @param version empty for a view
   * @param sequence where the ledger was when it was tagged
   */
  public record Pin(Ref ref, String version, IntervalSet built, Instant at, long sequence) {}

  /**
   * What tagging did.
   *
   * @param isNative whether other tools see the tag too
   */
  public record Tagged(List<Pin> pins, boolean isNative) {}

  private Tags() {}

  /** Every tag, with what it pins. */
  public static Map<String, List<Pin>> all(Ledger ledger) {
    Map<String, List<Pin>> tags = new TreeMap<>();
    for (String kind : ledger.kindsOfNotes()) {
      if (kind.startsWith(KIND) && !ledger.notes(kind).isEmpty()) {
        tags.put(
            kind.substring(KIND.length()),
            new TreeMap<>(ledger.notes(kind))
                .entrySet().stream().map(note -> pin(note.getKey(), note.getValue())).toList());
      }
    }
    return tags;
  }

  /** Pins the selected models as they are, with what their views read. */
  public static Tagged put(Warehouse warehouse, String name, Set<Ref> selected) {
    if (!name.matches("[A-Za-z][A-Za-z0-9_-]{0,62}")
        || name.equalsIgnoreCase("main")
        || name.startsWith("grainline_")) {
      throw GrainlineException.invalid(
          "\""
              + name
              + "\" cannot name a tag\n  start with a letter, and use up to 63 letters, digits, _ and -; main and grainline_… are taken");
    }
    if (all(warehouse.ledger()).containsKey(name)) {
      throw GrainlineException.invalid(
          "there is a tag "
              + name
              + " already\n  choose another name, or drop it first: grainline tag --drop "
              + name);
    }
    try (Bench bench = warehouse.bench("tag")) {
      Storage storage = requireVersions(warehouse, bench);
      long sequence = Trail.end(bench.session(), warehouse.project().places()).sequence();
      List<Entry> entries = new ArrayList<>();
      boolean isNative = false;
      for (Node node : withWhatViewsRead(warehouse.project(), selected)) {
        Optional<TableName> table = TableVersions.table(warehouse, node);
        Optional<String> version = table.flatMap(storage::version);
        boolean isView =
            warehouse
                .states()
                .get(node.ref())
                .published()
                .filter(own -> own.form() == Timing.Form.VIEW)
                .isPresent();
        if (version.isPresent() || isView) {
          isNative |= version.isPresent() && storage.tag(table.orElseThrow(), name, version.get());
          JsonObject body = new JsonObject();
          body.addProperty("version", version.orElse(""));
          body.add("built", StateJson.write(warehouse.states().get(node.ref()).built()));
          body.addProperty("at", warehouse.clock().instant().toString());
          body.addProperty("sequence", sequence);
          entries.add(new Entry(KIND + name, warehouse.states().identity(node.ref()), body));
        }
      }
      if (entries.isEmpty()) {
        throw GrainlineException.invalid(
            "nothing that is selected has been built, so there is nothing to tag\n  run it first");
      }
      bench.record(List.of(), entries);
      return new Tagged(
          entries.stream().map(entry -> pin(entry.node(), entry.body())).toList(), isNative);
    }
  }

  /** Takes a tag away, so that its versions can expire. */
  public static void drop(Warehouse warehouse, String name) {
    Map<String, List<Pin>> tags = all(warehouse.ledger());
    List<Pin> pins = tags.get(name);
    if (pins == null) {
      throw GrainlineException.invalid(
          "there is no tag \""
              + name
              + "\": "
              + (tags.isEmpty() ? "the target has none" : Suggestions.fix(name, tags.keySet())));
    }
    Set<Ref> pinned = pins.stream().map(Pin::ref).collect(toSet());
    try (Bench bench = warehouse.bench("tag")) {
      Holding.all(warehouse, bench.session()).stream()
          .filter(
              holding ->
                  holding
                      .owner()
                      .map(warehouse.states()::identity)
                      .filter(pinned::contains)
                      .isPresent())
          .forEach(holding -> bench.session().storage().untag(holding.table(), name));
      bench.record(
          List.of(),
          pinned.stream().map(ref -> new Entry(KIND + name, ref, new JsonObject())).toList());
    }
  }

  /** The versions of a source or model that some tag pins. */
  public static Set<String> versions(Map<String, List<Pin>> tags, Ref identity) {
    return tags.values().stream()
        .flatMap(List::stream)
        .filter(pin -> pin.ref().equals(identity) && !pin.version().isEmpty())
        .map(Pin::version)
        .collect(toSet());
  }

  static Storage requireVersions(Warehouse warehouse, Bench bench) {
    Storage storage = bench.session().storage();
    if (!storage.keepsVersions()) {
      throw GrainlineException.invalid(
          "the target "
              + warehouse.project().targetName()
              + " keeps no earlier versions of a table\n  tags and --at need Iceberg, on Spark or Trino");
    }
    return storage;
  }

  private static List<Node> withWhatViewsRead(Project project, Set<Ref> selected) {
    Set<Ref> all = new HashSet<>(selected);
    List<Ref> order = project.graph().order();
    for (int i = order.size() - 1; i >= 0; i--) {
      if (all.contains(order.get(i))
          && project.node(order.get(i)).timing().form() == Timing.Form.VIEW) {
        all.addAll(project.graph().parents(order.get(i)));
      }
    }
    return order.stream().filter(all::contains).map(project::node).toList();
  }

  private static Pin pin(Ref ref, JsonObject body) {
    return new Pin(
        ref,
        body.get("version").getAsString(),
        StateJson.intervals(body.get("built")),
        Instant.parse(body.get("at").getAsString()),
        body.get("sequence").getAsLong());
  }
}
