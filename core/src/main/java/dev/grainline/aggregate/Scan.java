package dev.grainline.aggregate;

import static dev.grainline.sql.Sql.quote;

import dev.grainline.engine.Dialect;
import dev.grainline.engine.TimeSql;
import dev.grainline.internal.Internal;
import dev.grainline.sql.Column;
import dev.grainline.sql.Sql;
import dev.grainline.sql.SqlType;
import dev.grainline.sql.With;
import dev.grainline.time.Interval;
import dev.grainline.time.PartitionSize;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * Scans aggregates over a range of partitions in one query.
 *
 * <p>Input rows are lifted once for each entity and active partition. Those partial results, and
 * the entity's row in the partition before the range (its seed), are gathered into arrays, newest
 * first. The row of each partition then merges a slice of them, found through an {@link Activity}
 * mask. A partition's age is how many partitions it lies before the last of the range.
 */
public final class Scan {
  private static final String SEED = "__seed";

  /** Up to this many partitions, trying each bit of a mask costs less than sorting the dates. */
  private static final int MOST_LISTED = 4 * Activity.WORD;

  /** A range of more windows than this is long beside each. */
  private static final int MANY_WINDOWS = 6;

  private final Dialect dialect;
  private final PartitionOffsets ages;
  private final Column partition;
  private final int length;
  private final int lookback;
  private final Map<String, Activity> activities = new LinkedHashMap<>();

  /** Of the partitions in which some part is not empty. */
  private final List<Activity> filled = new ArrayList<>();

  private final List<Lifted> lifted = new ArrayList<>();
  private final List<Running> running = new ArrayList<>();
  private final List<String> gathered = new ArrayList<>();
  private final List<String> spread = new ArrayList<>();
  private final List<String> merged = new ArrayList<>();
  private final Map<String, String> byAge = new LinkedHashMap<>();
  private boolean gathersEarlier;

  /** What an entity's input rows are grouped by. */
  private String grouping;

  /** A column of the timeline: from the input in an active partition, and from the seed. */
  private record Lifted(String name, String lift, String seed) {}

  /** A column of the timeline that merges an entity's parts so far, by a window function. */
  private record Running(String name, UnaryOperator<String> over) {}

  /**
   * Starts a scan.
   *
   * @param partition the input's column that holds the partition of each row
   * @param lookback how many partitions before the range the input begins
   */
  public Scan(TimeSql time, PartitionSize size, Interval range, Column partition, int lookback) {
    this.dialect = time.dialect();
    this.ages = PartitionOffsets.of(time, size, range, partition);
    this.partition = partition;
    this.length = ages.length();
    this.lookback = lookback;
    this.grouping = partition.sql();
  }

  /**
   * The query: the keys, the outputs and {@code ds}.
   *
   * @param seed the rows of the partition before the range, if there is one
   * @param forgetAfter for how many partitions an entity outlasts its last row
   */
  public String query(
      String input,
      Optional<String> seed,
      List<Column> keys,
      List<Output> outputs,
      OptionalInt forgetAfter) {
    List<String> keyNames = keys.stream().map(Column::sql).toList();
    Activity any = activity("TRUE");
    // A bare comparison of the two ages would be planned as a range join, which is slower.
    String isPresent =
        forgetAfter.isPresent()
            ? any.count(0, forgetAfter.getAsInt()) + " > 0"
            : "__oldest - __age >= 0";
    if (lookback > 1 && any.isOneWord() && !gathersEarlier && forgetAfter.isEmpty()) {
      poolEarlier();
    }

    With with =
        new With()
            .step("__active", active(input, keyNames))
            .step("__timeline", timeline(seed, keys));
    List<String> entity = new ArrayList<>(keyNames);
    String timeline = "__timeline";
    if (forgetAfter.isPresent()) {
      with.step("__lives", lives(keyNames, forgetAfter.getAsInt()));
      entity.add("__life");
      timeline = "__lives";
    }
    if (!running.isEmpty()) {
      String window =
          " OVER (" + partitionBy(entity) + "ORDER BY __age DESC ROWS UNBOUNDED PRECEDING)";
      List<String> items =
          running.stream().map(each -> each.over().apply(window) + " AS " + each.name()).toList();
      with.step("__running", Sql.select(starAnd(items), timeline));
      timeline = "__running";
    }
    List<String> sums = new ArrayList<>(entity);
    sums.add("max(__age) AS __oldest");
    List<Activity> masks = Stream.concat(activities.values().stream(), filled.stream()).toList();
    masks.forEach(activity -> sums.addAll(activity.entityItems()));
    sums.addAll(gathered);
    with.step("__entities", Sql.select(sums, timeline) + Sql.groupByFirst(entity.size()));

    List<String> counts = new ArrayList<>(List.of("*"));
    masks.forEach(activity -> counts.addAll(activity.partitionItems()));
    String entities =
        spread.isEmpty()
            ? "__entities"
            : Sql.subquery(dialect.once(Sql.select(starAnd(spread), "__entities")))
                + " AS __entities";
    with.step(
        "__partitions",
        dialect.once(Sql.select(counts, entities + "\nCROSS JOIN " + calendar()) + inTimeOrder()));
    with.step("__merged", Sql.select(starAnd(merged), "__partitions") + Sql.where(isPresent));

    List<String> items = new ArrayList<>(keyNames);
    outputs.forEach(output -> items.add(output.item()));
    items.add(partition.sql() + " AS " + TimeSql.DS);
    return with.then(Sql.select(items, "__merged"));
  }

  /**
   * How long a range may be for its masks to be single words and its slices short. It may be less
   * than 1.
   */
  @Internal
  public static int cheapestLength(int lookback) {
    return Math.min(Activity.WORD / 2 + 1, Activity.WORD - lookback - 1);
  }

  Column partition() {
    return partition;
  }

  /** The partitions with an input row for which the condition holds. */
  Activity activity(String condition) {
    Activity known = activities.get(condition);
    if (known != null) {
      return known;
    }
    String name = "__active" + (activities.isEmpty() ? "" : activities.size());
    String flag =
        condition.equals("TRUE")
            ? "NOT " + SEED
            : lift(name + "_flag", "coalesce(bool_or(" + condition + "), FALSE)", "FALSE");
    Activity activity = new Activity(dialect, name, flag, length + lookback + 1, this::ofAge);
    activities.put(condition, activity);
    return activity;
  }

  /** A condition: the entity had a row before the row's own partition. */
  String wasSeenBefore() {
    return "(__oldest > __age)";
  }

  /** A fold over a window, or else since the start, carried on from the seed. */
  List<Output> fold(String name, Fold fold, OptionalInt window) {
    Activity any = activity("TRUE");
    List<String> seeds = fold.stored(name, dialect);
    List<String> parts = new ArrayList<>();
    for (int i = 0; i < fold.parts().size(); i++) {
      Fold.Part part = fold.parts().get(i);
      String label = name + "__" + part.name();
      String column =
          lift(
              label,
              part.lift(),
              window.isPresent() ? dialect.cast("NULL", part.type()) : seeds.get(i));
      String value;
      if (part.monoid() == Monoid.LATEST || part.monoid() == Monoid.EARLIEST) {
        value = dialect.ofElement(endmost(label, column, part, window), part.type());
      } else if (window.isPresent()) {
        value =
            part.monoid()
                .mergeInOrder(
                    slice(gatherActive(label, column, any, part.type()), any, window.getAsInt()),
                    part.type(),
                    dialect);
      } else {
        value = sinceStart(label, column, part);
      }
      merged.add(value + " AS " + quote(label + "_merged"));
      parts.add(quote(label + "_merged"));
    }
    return window.isPresent()
        ? List.of(fold.value(name, parts))
        : fold.valueAndState(name, parts, dialect);
  }

  /**
   * Merges the parts up to the row's own. Merging a slice for each row takes time by the square of
   * the range's length, so a long range carries its sums and extremes along the timeline. A short
   * one, as many entities have, is spared that sort, and adds up once for each part.
   */
  private String sinceStart(String label, String column, Fold.Part part) {
    String counts = SEED + " OR __age < " + length;
    String first = activity("TRUE").newer(0) + " + 1";
    Monoid monoid = part.monoid();
    if ((length > Activity.WORD || dialect.prefersWindows()) && monoid.canRun(part.type())) {
      String name = quote(label + "_so_far");
      String counted = "CASE WHEN " + counts + " THEN " + column + " END";
      running.add(new Running(name, window -> monoid.run(counted, window, part.type(), dialect)));
      return dialect.element(gather(label, name, counts, part.type(), length + 1), first);
    }
    String parts = gather(label, column, counts, part.type(), length + 1);
    boolean isTotal = monoid == Monoid.SUM;
    String older = dialect.slice(parts, isTotal ? "__first" : first, Integer.toString(length + 1));
    String value = monoid.mergeInOrder(older, part.type(), dialect);
    if (!isTotal) {
      return value;
    }
    String totals = quote(label + "_totals");
    String positions = dialect.slice(dialect.sequence(1, length + 1L), "1", dialect.length(parts));
    spread.add(dialect.transform(positions, "__first", value) + " AS " + totals);
    return dialect.element(totals, first);
  }

  /**
   * The newest or the oldest part. Only those that are not empty are gathered, so none is sought.
   */
  private String endmost(String label, String column, Fold.Part part, OptionalInt window) {
    String isPresent = dialect.isPresent(column, part.type());
    String counts =
        window.isPresent()
            ? isPresent
            : "(" + SEED + " OR __age < " + length + ") AND " + isPresent;
    Activity own =
        new Activity(
            dialect,
            "__filled" + filled.size(),
            "NOT " + SEED + " AND " + counts,
            length + lookback + 1,
            this::ofAge);
    filled.add(own);
    boolean isLatest = part.monoid() == Monoid.LATEST;
    String newest = own.newer(0) + " + 1";
    String parts =
        window.isPresent()
            ? gatherActive(label, column, own, part.type())
            : gather(label, column, counts, part.type(), length + 1);
    if (isLatest && window.isEmpty()) {
      return dialect.element(parts, newest);
    }
    String oldest = window.isPresent() ? own.newer(window.getAsInt()) : dialect.length(parts);
    return "CASE WHEN %s <= %s THEN %s END"
        .formatted(newest, oldest, dialect.element(parts, isLatest ? newest : oldest));
  }

  /** The active partitions of a window, newest first. */
  String partitions(Activity activity, int window) {
    String name = "__dates" + (gathered.size() + spread.size());
    int reach = length + window - 1;
    if (reach > MOST_LISTED || dialect.prefersWindows()) {
      return slice(
          gatherActive(name, partition.sql(), activity, partition.type()), activity, window);
    }
    String date = dialect.element(ages.newest(reach), "__each + 1");
    spread.add(dialect.transform(activity.ages(reach), "__each", date) + " AS " + name);
    return slice(name, activity, window);
  }

  /** A part for every partition of a window, newest first; 0 where the entity was idle. */
  String slots(String name, Fold.Part part, int window) {
    String label = name + "__" + part.name();
    Activity any = activity("TRUE");
    String column = lift(label, part.lift(), dialect.cast("NULL", part.type()));
    String values = gatherActive(label, column, any, part.type());
    String active = gatherActive(name + "__ages", "__age", any, SqlType.Simple.BIGINT);
    String slot =
        "coalesce(" + dialect.element(values, dialect.position(active, "__slot")) + ", 0)";
    String slots = quote(name + "__slots");
    spread.add(
        dialect.transform(dialect.sequence(0, length + window - 2L), "__slot", slot)
            + " AS "
            + slots);
    return dialect.slice(slots, "__age + 1", Integer.toString(window));
  }

  static String emptyArray(SqlType element, Dialect dialect) {
    return dialect.cast(dialect.array(List.of()), new SqlType.ArrayOf(element));
  }

  /** An expression of the age alone. An engine that works row by row gets it from the calendar. */
  private String ofAge(String expression) {
    return dialect.prefersWindows()
        ? byAge.computeIfAbsent(expression, unused -> "__of_age" + byAge.size())
        : expression;
  }

  /** A calendar in that order makes the outer loop, so each partition's rows come with no sort. */
  private String inTimeOrder() {
    return dialect.prefersWindows() ? "\nORDER BY " + partition.sql() : "";
  }

  private String calendar() {
    if (!dialect.prefersWindows()) {
      return ages.relation();
    }
    List<String> items = new ArrayList<>(List.of("*"));
    byAge.forEach((expression, name) -> items.add(expression + " AS " + name));
    return Sql.subquery(dialect.once(Sql.select(items, ages.relation()) + inTimeOrder()))
        + " AS calendar";
  }

  private String lift(String name, String lift, String seed) {
    lifted.add(new Lifted(quote(name), lift, seed));
    return quote(name);
  }

  private String gatherActive(String name, String column, Activity activity, SqlType type) {
    gathersEarlier = true;
    return gather(name, column, activity.flag(), type, length + lookback);
  }

  private String gather(String name, String column, String condition, SqlType type, int most) {
    String array = quote(name + "_by_age");
    gathered.add(
        "coalesce(%s, %s) AS %s"
            .formatted(
                dialect.inOrder(column, type, "__age", most, condition),
                emptyArray(type, dialect),
                array));
    return array;
  }

  private String slice(String array, Activity activity, int window) {
    String first = activity.newer(0) + " + 1";
    return length > MANY_WINDOWS * window
        ? dialect.excerpt(array, first, activity.count(0, window))
        : dialect.between(array, first, activity.newer(window));
  }

  /**
   * Where only their activity counts, an entity's partitions before the range make one group, whose
   * masks are lifted from the rows. In a daily run that is a fraction of the groups.
   */
  private void poolEarlier() {
    grouping = "greatest(" + partition.sql() + ", " + ages.ds(length) + ") AS " + partition.sql();
    activities.forEach(
        (condition, activity) ->
            activity.liftMask(
                lift(
                    activity.name() + "_bits",
                    activity.wordOf(condition, ages.ofRow(lookback)),
                    "0")));
  }

  private String active(String input, List<String> keys) {
    List<String> items = new ArrayList<>(keys);
    items.add(grouping);
    lifted.forEach(column -> items.add(column.lift() + " AS " + column.name()));
    return Sql.select(items, Sql.subquery(input) + " AS input") + Sql.groupByFirst(keys.size() + 1);
  }

  private String timeline(Optional<String> seed, List<Column> keys) {
    List<String> active = new ArrayList<>(keys.stream().map(Column::sql).toList());
    active.addAll(List.of(partition.sql(), ages.ofRow(lookback) + " AS __age", "FALSE AS " + SEED));
    lifted.forEach(column -> active.add(column.name()));
    if (seed.isEmpty()) {
      return Sql.select(active, "__active");
    }
    List<String> seeded =
        new ArrayList<>(keys.stream().map(key -> dialect.cast(key.sql(), key.stored())).toList());
    seeded.addAll(List.of(TimeSql.DS, Integer.toString(length + lookback), "TRUE"));
    lifted.forEach(column -> seeded.add(column.seed()));
    return Sql.unionAll(
        List.of(Sql.select(active, "__active"), Sql.select(seeded, seed.get() + " AS seed")));
  }

  /** Numbers an entity's lives. The seed belongs to the life of the last row before the range. */
  private String lives(List<String> keys, int forgetAfter) {
    String order =
        "%sORDER BY CASE WHEN %s THEN %s ELSE 2 * __age END DESC"
            .formatted(partitionBy(keys), SEED, 2 * length - 1);
    return """
        SELECT *, count(CASE WHEN NOT %2$s AND __last_active - __age > %3$s THEN 1 END)
          OVER (%1$s ROWS UNBOUNDED PRECEDING) AS __life
        FROM (
          SELECT *, min(CASE WHEN NOT %2$s THEN __age END)
            OVER (%1$s ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING) AS __last_active
          FROM __timeline
        ) AS __timeline"""
        .formatted(order, SEED, forgetAfter);
  }

  private static String partitionBy(List<String> keys) {
    return keys.isEmpty() ? "" : "PARTITION BY " + String.join(", ", keys) + " ";
  }

  private static List<String> starAnd(List<String> items) {
    return Stream.concat(Stream.of("*"), items.stream()).toList();
  }
}
