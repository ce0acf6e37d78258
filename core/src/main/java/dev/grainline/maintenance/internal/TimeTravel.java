package dev.grainline.maintenance.internal;

import dev.grainline.diagnostic.GrainlineException;
import dev.grainline.engine.Session;
import dev.grainline.ledger.Entry;
import dev.grainline.ledger.Ledger;
import dev.grainline.ledger.States;
import dev.grainline.ledger.Update;
import dev.grainline.maintenance.internal.Tags.Pin;
import dev.grainline.materialization.ModelNode;
import dev.grainline.materialization.Node;
import dev.grainline.materialization.RejectsNode;
import dev.grainline.materialization.SourceNode;
import dev.grainline.materialization.Timing;
import dev.grainline.materialization.Versions;
import dev.grainline.model.Ref;
import dev.grainline.plan.Edit;
import dev.grainline.run.Bench;
import dev.grainline.run.Warehouse;
import dev.grainline.run.internal.publish.TableVersions;
import dev.grainline.sql.Sql;
import dev.grainline.sql.TableName;
import dev.grainline.time.Interval;
import dev.grainline.time.IntervalSet;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Reads every source and model as it stood after a run, or under a tag. What cannot be read so is
 * refused, and never read as it is now.
 */
public final class TimeTravel {
  private final Warehouse warehouse;
  private final String name;

  /** By identity. */
  private final Map<Ref, Pin> pins;

  private final Instant at;
  private final long sequence;
  private final boolean isTag;
  private final Map<Ref, String> relations = new HashMap<>();

  private TimeTravel(
      Warehouse warehouse, String name, List<Pin> pins, Instant at, long sequence, boolean isTag) {
    this.warehouse = warehouse;
    this.name = name;
    this.pins =
        pins.stream().collect(Collectors.toMap(Pin::ref, pin -> pin, (earlier, later) -> later));
    this.at = at;
    this.sequence = sequence;
    this.isTag = isTag;
  }

  /** Has a warehouse that is open to read show that moment. */
  public static void enter(Warehouse warehouse, String runOrTag) {
    try (Bench bench = warehouse.bench("query")) {
      Tags.requireVersions(warehouse, bench);
      List<Pin> tagged = Tags.all(warehouse.ledger()).get(runOrTag);
      TimeTravel then =
          tagged == null
              ? afterRun(warehouse, bench.session(), runOrTag)
              : new TimeTravel(
                  warehouse, runOrTag, tagged, tagged.get(0).at(), tagged.get(0).sequence(), true);
      States states = warehouse.states();
      states.apply(
          warehouse.project().models().stream()
              .flatMap(
                  model ->
                      Stream.ofNullable(then.pins.get(states.identity(model.ref())))
                          .map(
                              pin ->
                                  new Update(
                                      model.ref(),
                                      state ->
                                          state
                                              .without(IntervalSet.ALL)
                                              .cleaned(pin.built(), Optional.empty()))))
              .toList());
      warehouse.readPast(then::relation);
    }
  }

  /**
   * Runs that go side by side each count the ledger's rows on their own, so the time decides too.
   */
  private static TimeTravel afterRun(Warehouse warehouse, Session session, String runId) {
    Ledger ledger = warehouse.ledger();
    Entry.Recorded last =
        ledger
            .lastOfRun(session, runId)
            .orElseThrow(
                () ->
                    GrainlineException.invalid(
                        "there is no tag \"%s\", and no such run has changed the target\n  list tags with: grainline tag; and runs with: grainline history MODEL"
                            .formatted(runId)));
    List<Pin> pins =
        Stream.of(Entry.PUBLISH, Entry.VERSION)
            .flatMap(kind -> ledger.entries(session, kind, Optional.empty()).stream())
            .filter(
                each ->
                    each.sequence() <= last.sequence()
                        && !each.at().isAfter(last.at())
                        && each.entry().body().has("version"))
            .sorted(Comparator.comparingLong(Entry.Recorded::sequence))
            .map(
                each ->
                    new Pin(
                        each.state()
                            .map(state -> Ref.model(state.identity()))
                            .orElseGet(() -> warehouse.states().identity(each.entry().node())),
                        each.entry().body().get("version").getAsString(),
                        each.state()
                            .orElseGet(() -> warehouse.states().get(each.entry().node()))
                            .built(),
                        each.at(),
                        each.sequence()))
            .toList();
    return new TimeTravel(warehouse, runId, pins, last.at(), last.sequence(), false);
  }

  private String relation(Bench bench, Node node) {
    if (node instanceof RejectsNode) {
      throw refusal(node, "earlier rejects are not kept", "leave out --at");
    }
    String known = relations.get(node.ref());
    String relation =
        known != null
            ? known
            : node.timing().form() == Timing.Form.VIEW
                ? view(bench, (ModelNode) node)
                : table(bench, node);
    relations.put(node.ref(), relation);
    return relation;
  }

  /** A view has no versions, so its definition is read over those of its inputs. */
  private String view(Bench bench, ModelNode view) {
    if (Edit.of(view, warehouse.states()) != Edit.NONE
        || warehouse.ledger().lastRedefined(bench.session(), view.ref()).isAfter(at)) {
      throw refusal(
          view,
          "it is a view, and is not known to have had its present definition then",
          "query what it reads");
    }
    return Sql.subquery(view.rows(bench.context(), Interval.ALL).select());
  }

  private String table(Bench bench, Node node) {
    Session session = bench.session();
    TableName table =
        TableVersions.table(warehouse, node)
            .orElseThrow(
                () ->
                    node.ref().isSource()
                        ? refusal(
                            node,
                            "it is your own table, whose past Grainline does not record",
                            "query a model that stores its rows")
                        : refusal(node, "it has no table now", "leave it out of the query"));
    Pin pin = pins.get(warehouse.states().identity(node.ref()));
    if (pin == null) {
      throw refusal(
          node,
          isTag
              ? "the tag does not hold it"
              : "it was not built then, or the ledger no longer tells",
          "choose a later run or another tag");
    }
    Erasures.since(warehouse, session, node.ref(), sequence)
        .ifPresent(
            erasure -> {
              throw refusal(
                  node,
                  "that version may hold what run " + erasure + " erased",
                  "choose that run or a later one");
            });
    if (!session.storage().hasVersion(table, pin.version())) {
      throw refusal(
          node,
          "that version is no longer kept",
          "choose a later run; maintain --keep says how long versions stay, and a tag keeps them");
    }
    String rows = session.storage().relation(table, pin.version());
    if (node instanceof SourceNode source) {
      return warehouse
          .sources()
          .relation(source.declared(), session)
          .orElseThrow()
          .replace(table.sql(), rows);
    }
    return node.timing().form() == Timing.Form.CURRENT
        ? Sql.subquery(
            Versions.current(rows, session.describe("SELECT * FROM " + rows + " AS versions")))
        : rows;
  }

  private GrainlineException refusal(Node node, String reason, String fix) {
    return GrainlineException.invalid(
        "cannot read %s at %s: %s\n  %s".formatted(node.name(), name, reason, fix));
  }
}
