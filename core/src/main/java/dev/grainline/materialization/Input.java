package dev.grainline.materialization;

import dev.grainline.config.Settings;
import dev.grainline.internal.Internal;
import dev.grainline.materialization.internal.columns.Flow;
import dev.grainline.materialization.internal.columns.TracedColumn;
import dev.grainline.materialization.internal.columns.Tracer;
import dev.grainline.materialization.internal.input.FromShape;
import dev.grainline.model.ModelKeys;
import dev.grainline.sql.Column;
import dev.grainline.time.Interval;
import dev.grainline.time.PartitionSize;
import dev.grainline.time.Span;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** The rows that a model is made of: a shaped {@code from}, or hand-written {@code sql}. */
public sealed interface Input permits FromInput, SqlInput {
  /** In the rows of a range, holds the {@code ds} of the reader's partition. */
  String PARTITION = "__ds";

  /** With {@link Reading#keepsFiltered}, holds whether a row passes {@code where}. */
  String KEPT = "__kept";

  /**
   * How an entity history reads.
   *
   * @param keepsFiltered whether rows that fail {@code where} stay, with NULL for what {@code
   *     select} computes
   * @param unguarded the columns that are computed for those rows all the same
   * @param carried input columns that {@code select} does not drop
   * @param originals input columns that are also given as they were before {@code select}, under
   *     their {@link #original} names
   */
  record Reading(
      boolean keepsFiltered, List<String> unguarded, Set<String> carried, Set<String> originals) {
    static final Reading PLAIN = new Reading(false, List.of(), Set.of());

    @Internal
    public Reading(boolean keepsFiltered, List<String> unguarded, Set<String> carried) {
      this(keepsFiltered, unguarded, carried, Set.of());
    }

    @Internal
    public static String original(String column) {
      return "__original_" + column;
    }
  }

  /** The model's one input. */
  static Input of(Definition definition) {
    Settings settings = definition.model().settings();
    if (settings.has(ModelKeys.FROM) && settings.has(ModelKeys.SQL)) {
      definition.error(ModelKeys.FROM, "the model has both from and SQL", "keep one of them");
    }
    if (settings.has(ModelKeys.FROM)) {
      return of(definition, settings);
    }
    if (!settings.has(ModelKeys.SQL)) {
      definition.error(
          ModelKeys.FROM,
          "the model has no input",
          "add from: ref.NAME or from: source.NAME, or sql:, or "
              + definition.model().name()
              + ".sql beside this file");
    }
    return new SqlInput(definition);
  }

  /** The input that {@code from}, {@code join}, {@code where} and {@code select} describe. */
  static Input of(Definition definition, Settings settings) {
    return new FromInput(definition, settings);
  }

  /** Everything that it reads. */
  List<Node> nodes();

  /** What {@code from} names. */
  Optional<Node> origin();

  /** What {@code join}, {@code where} and {@code select} do, unless it is hand-written SQL. */
  @Internal
  default Optional<FromShape> shape() {
    return Optional.empty();
  }

  /** Whether its rows are placed by another time than its origin's. */
  @Internal
  default boolean isRetimed() {
    return false;
  }

  /** Whether it reads its model's previous partition. */
  @Internal
  default boolean readsPrevious() {
    return false;
  }

  /** The column that places its rows in time. */
  Optional<String> time();

  /** The partition size that a reader inherits. */
  Optional<PartitionSize> size();

  boolean isTimed();

  default boolean isFromTimedData() {
    return nodes().stream().anyMatch(node -> node.timing().isFromTimedData());
  }

  /** Whether one query gives many partitions, with no copy of it for each. */
  boolean isBatched();

  /** The same for one reader, for whose partitions it may be provable. */
  @Internal
  default boolean isBatchedFor(Timing reader) {
    return isBatched();
  }

  /** The column by which its rows are put in a reader's partitions, declared or proved. */
  @Internal
  default Optional<String> placedBy(Timing reader) {
    return time();
  }

  /**
   * Whether a {@code ds} that it passes on may have another value than in the rows that it read.
   */
  @Internal
  default boolean mayAlterDs(Timing reader) {
    return false;
  }

  /** Checks it against its reader, which also reads {@code back} before each partition. */
  List<Edge> edges(Timing reader, Span back);

  /**
   * The rows in an interval, with {@code ds} (the input's own, or else the reader's) and {@link
   * #PARTITION}. An interval with no start includes the rows before the reader's start, as part of
   * its first partition. An unpartitioned reader gets all rows, with nothing added.
   */
  Rows rows(Context context, Timing reader, Interval interval, Reading reading);

  default Rows rows(Context context, Timing reader, Interval interval) {
    return rows(context, reader, interval, Reading.PLAIN);
  }

  /** The columns of {@link #rows} or of {@link #replay}, told with no warehouse. */
  @Internal
  default Flow trace(Tracer tracer, Timing reader, Reading reading) {
    return tracer.giveUp();
  }

  @Internal
  default Flow trace(Tracer tracer, Timing reader) {
    return trace(tracer, reader, Reading.PLAIN);
  }

  /** As {@link #timeColumn}. */
  @Internal
  default Optional<TracedColumn> tracedTime(Flow rows) {
    return time().flatMap(rows::find).or(() -> rows.listed(PARTITION));
  }

  /** Its query for one partition, or for all if the reader has none, written with no warehouse. */
  String sketch(Context context, Timing reader, Interval partition);

  /** What an entity history records of an untimed input: all of it, before it is shaped. */
  String observable(Context context);

  /** Recorded observations, shaped like {@link #rows}. */
  Rows replay(Context context, Timing reader, Interval interval, Reading reading);

  /** The rows that its origin set aside, shaped like {@link #rows}, if it sets any aside. */
  default Optional<Rows> quarantined(
      Context context, Timing reader, Interval interval, Reading reading) {
    return Optional.empty();
  }

  /** If it is re-timed, all its rows, to be compared with what they were. */
  default Optional<Rows> retimed(Context context) {
    return Optional.empty();
  }

  /** The column of {@code rows} that orders them in time, if there is one. */
  default Optional<Column> timeColumn(Rows rows) {
    return time()
        .flatMap(name -> Column.find(rows.columns(), name))
        .or(() -> Column.find(rows.columns(), PARTITION));
  }
}
