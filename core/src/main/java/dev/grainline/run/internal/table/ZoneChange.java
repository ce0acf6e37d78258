package dev.grainline.run.internal.table;

import com.google.gson.JsonObject;
import dev.grainline.ingest.internal.ShiftedRows;
import dev.grainline.ingest.internal.table.TimeBuckets;
import dev.grainline.ledger.Entry;
import dev.grainline.ledger.NodeState;
import dev.grainline.ledger.States;
import dev.grainline.ledger.Update;
import dev.grainline.ledger.internal.change.Readers;
import dev.grainline.materialization.ModelNode;
import dev.grainline.materialization.SourceNode;
import dev.grainline.materialization.Timing;
import dev.grainline.model.Keys;
import dev.grainline.model.Ref;
import dev.grainline.project.Definitions;
import dev.grainline.project.Project;
import dev.grainline.run.Bench;
import dev.grainline.run.Warehouse;
import dev.grainline.sql.Column;
import dev.grainline.time.Calendar;
import dev.grainline.time.Interval;
import dev.grainline.time.IntervalSet;
import dev.grainline.time.PartitionSize;
import dev.grainline.time.internal.Offsets;
import dev.grainline.time.internal.ZoneClock;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.zone.ZoneOffsetTransition;
import java.time.zone.ZoneRules;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * What has to be restated because the zone's rules are not those that it was built by.
 *
 * <p>The ledger has the rules of the last run. Where it has none, its windows were cut by Java's
 * rules, at one instant for each boundary, while the engine computed all else by its own.
 */
public final class ZoneChange {
  private static final String KIND = "zone";
  private static final Ref NODE = Ref.source("__zone");

  /** What a definition has in it if it makes instants of its own. */
  private static final Pattern MAKES_INSTANTS =
      Pattern.compile("(?i)timestamptz|time_?\\s*zone|to_timestamp|from_unixtime|from_iso8601|%z");

  private final Warehouse warehouse;
  private final Project project;
  private final States states;
  private final Bench bench;
  private final ZoneId zone;
  private final Offsets before;
  private final Offsets now;
  private final boolean isRecorded;
  private final ShiftedRows shifted;
  private final Set<Ref> zonedSources = new HashSet<>();

  private ZoneChange(
      Warehouse warehouse, States states, Bench bench, Optional<Offsets> recorded, Offsets now) {
    this.warehouse = warehouse;
    this.project = warehouse.project();
    this.states = states;
    this.bench = bench;
    this.zone = project.zone();
    this.before = recorded.orElseGet(() -> Offsets.ofJava(zone));
    this.now = now;
    this.isRecorded = recorded.isPresent();
    this.shifted = new ShiftedRows(before.shifts(now), bench.dialect());
  }

  /** Marks stale what the engine's rules move, and records them. */
  public static void record(Warehouse warehouse, Bench bench) {
    find(warehouse, warehouse.states(), bench).ifPresent(ZoneChange::record);
  }

  /** The updates that {@link #record} would make. */
  public static List<Update> foresee(Warehouse warehouse, States states, Bench bench) {
    return find(warehouse, states, bench).map(ZoneChange::updates).orElse(List.of());
  }

  private static Optional<ZoneChange> find(Warehouse warehouse, States states, Bench bench) {
    ZoneId zone = warehouse.project().zone();
    if (ZoneClock.isFixed(zone)) {
      return Optional.empty();
    }
    Offsets now = Offsets.of(ZoneClock.of(zone).rules());
    Optional<Offsets> recorded =
        warehouse.ledger().entries(bench.session(), KIND, Optional.empty()).stream()
            .map(each -> each.entry().body())
            .reduce((first, second) -> second)
            .filter(body -> body.get("name").getAsString().equals(zone.getId()))
            .map(body -> Offsets.parse(body.get("offsets").getAsString()));
    return recorded.equals(Optional.of(now))
        ? Optional.empty()
        : Optional.of(new ZoneChange(warehouse, states, bench, recorded, now));
  }

  /** The rules are recorded last, so that a run that is killed leaves it all to the next. */
  private void record() {
    bench.hold(ownSources().map(SourceNode::ref).toList());
    ownSources()
        .forEach(source -> warehouse.sources().reread(source.declared(), bench.session(), shifted));
    bench.record(updates(), List.of());
    JsonObject body = new JsonObject();
    body.addProperty("name", zone.getId());
    body.addProperty("offsets", now.text());
    bench.record(List.of(), List.of(new Entry(KIND, NODE, body)));
  }

  private Stream<SourceNode> ownSources() {
    return project.sources().stream()
        .filter(source -> !states.all().isEmpty() && !states.isBorrowed(source.ref()))
        .filter(bench::exists);
  }

  private List<Update> updates() {
    List<Update> updates = new ArrayList<>();
    for (SourceNode source : ownSources().toList()) {
      IntervalSet moved = movedRows(source);
      if (!moved.isEmpty()) {
        updates.addAll(states.changing(source.ref(), moved, zone));
        updates.add(new Update(source.ref(), state -> state.staleAt(moved)));
      }
    }
    for (ModelNode model : project.models()) {
      for (Ref key : List.of(model.ref(), States.rebuildOf(model.ref()))) {
        NodeState state = states.get(key);
        if (state.published().isPresent() && !states.isBorrowed(key)) {
          IntervalSet moved = moved(model, state).intersect(state.built());
          if (!moved.isEmpty()) {
            updates.add(new Update(key, current -> current.staleAt(moved)));
          }
        }
      }
    }
    // Rows that stay the same instants may fall in other windows of their readers.
    updates.addAll(Readers.following(updates, states, zone));
    return updates;
  }

  private IntervalSet movedRows(SourceNode source) {
    List<Column> columns = bench.columns(source);
    List<Column> zoned = columns.stream().filter(each -> ShiftedRows.isZoned(each.type())).toList();
    if (!zoned.isEmpty()) {
      zonedSources.add(source.ref());
    }
    Optional<Column> time = source.timing().time().flatMap(name -> Column.find(columns, name));
    IntervalSet moved =
        shifted.times(
            bench.session(),
            bench.relation(source),
            isRecorded ? zoned : time.filter(zoned::contains).stream().toList(),
            time.map(column -> new TimeBuckets(column, bench.dialect(), zone)));
    return isRecorded ? moved : moved.intersect(sinceTheStart());
  }

  /** What moves in a model itself, apart from what its sources' rows tell. */
  private IntervalSet moved(ModelNode model, NodeState state) {
    boolean makesInstants = MAKES_INSTANTS.matcher(Definitions.text(model, ref -> ref)).find();
    boolean isZoned =
        makesInstants
            || project.graph().ancestors(List.of(model.ref())).stream()
                .anyMatch(zonedSources::contains);
    boolean placesRows = model.isRetimed() || model.declared().settings().has(Keys.TIME);
    IntervalSet moved =
        (isRecorded ? makesInstants : isZoned && placesRows)
            ? shifted.wall().intersect(sinceTheStart())
            : IntervalSet.EMPTY;
    if (model.calendar().isEmpty()) {
      return moved.intersect(Interval.until(warehouse.now())).isEmpty()
          ? IntervalSet.EMPTY
          : model.timing().isTimed() ? moved : IntervalSet.ALL;
    }
    Calendar calendar = model.calendar().get();
    IntervalSet built = state.built();
    if (built.isEmpty()) {
      return built;
    }
    if (isZoned && model.timing().form() == Timing.Form.VERSIONS && movesOpenEnds()) {
      // Any build of a table of versions writes all the open ones.
      moved = moved.union(calendar.partitionAt(built.end().minusSeconds(1)));
    }
    ZoneRules old = before.rules(zone);
    ZoneRules rules = ZoneClock.of(zone).rules();
    if (calendar.size() == PartitionSize.HOUR) {
      // An hour that only one set of rules skips is a partition by the other.
      IntervalSet was = changes(before, old, ZoneOffsetTransition::isGap);
      IntervalSet is = changes(now, rules, ZoneOffsetTransition::isGap);
      moved = moved.union(was.minus(is)).union(is.minus(was));
    }
    return isZoned && !isRecorded
        ? moved.union(changes(now, rules, change -> holdsBoundary(change, calendar)))
        : moved;
  }

  private boolean movesOpenEnds() {
    return !before.at(Offsets.LAST).equals(now.at(Offsets.LAST));
  }

  private static boolean holdsBoundary(ZoneOffsetTransition change, Calendar calendar) {
    Interval times = span(change);
    return calendar.ceiling(times.start().plusSeconds(1)).isBefore(times.end());
  }

  /** The times that some of the clocks' changes skip or repeat, and the moment after. */
  private static IntervalSet changes(
      Offsets offsets, ZoneRules rules, Predicate<ZoneOffsetTransition> test) {
    return IntervalSet.of(
        offsets.from().tailMap(Offsets.FIRST, false).keySet().stream()
            .map(second -> rules.nextTransition(Instant.ofEpochSecond(second - 1)))
            .filter(test)
            .map(ZoneChange::span)
            .map(times -> new Interval(times.start(), times.end().plusSeconds(1)))
            .toList());
  }

  private static Interval span(ZoneOffsetTransition change) {
    LocalDateTime from = change.getDateTimeBefore();
    LocalDateTime to = change.getDateTimeAfter();
    return new Interval(Interval.earlier(from, to), Interval.later(from, to));
  }

  /** Rows before the start meet no boundary but that one. */
  private Interval sinceTheStart() {
    return Interval.from(Interval.clamp(project.start().minusDays(1)));
  }
}
