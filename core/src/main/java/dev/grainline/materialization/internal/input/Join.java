package dev.grainline.materialization.internal.input;

import static dev.grainline.sql.Sql.quote;

import dev.grainline.additivity.Shaping;
import dev.grainline.additivity.Stay;
import dev.grainline.aggregate.Output;
import dev.grainline.check.UniqueKeys;
import dev.grainline.config.Named;
import dev.grainline.config.Settings;
import dev.grainline.diagnostic.Diagnostic;
import dev.grainline.diagnostic.GrainlineException;
import dev.grainline.diagnostic.Location;
import dev.grainline.engine.TimeSql;
import dev.grainline.materialization.Context;
import dev.grainline.materialization.Definition;
import dev.grainline.materialization.Edge;
import dev.grainline.materialization.Inference;
import dev.grainline.materialization.ModelNode;
import dev.grainline.materialization.Node;
import dev.grainline.materialization.RejectsNode;
import dev.grainline.materialization.Timing;
import dev.grainline.materialization.Versions;
import dev.grainline.materialization.internal.array.NestedKind;
import dev.grainline.materialization.internal.columns.Flow;
import dev.grainline.materialization.internal.columns.TracedColumn;
import dev.grainline.materialization.internal.columns.Tracer;
import dev.grainline.materialization.internal.columns.Unlisted;
import dev.grainline.materialization.internal.event.DedupedKind;
import dev.grainline.materialization.internal.history.HistoryFeed;
import dev.grainline.model.ModelKeys;
import dev.grainline.model.Reference;
import dev.grainline.sql.Column;
import dev.grainline.sql.Sql;
import dev.grainline.sql.SqlType;
import dev.grainline.time.Calendar;
import dev.grainline.time.Interval;
import dev.grainline.time.PartitionSize;
import dev.grainline.time.Span;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/**
 * A left join that cannot fan out, because it matches on what makes the other side unique.
 *
 * @param using the columns that are matched, by their names on the left
 */
public record Join(Node other, List<Named<String>> using, Settings settings, Location at) {
  /**
   * The rows joined so far.
   *
   * @param columns the SQL of each column, by its name in lower case
   * @param time each row's time, if it has one
   * @param window the interval that those times are in
   */
  record Left(Map<String, String> columns, Optional<Output> time, Interval window) {
    void add(String name, String sql) {
      columns.put(name.toLowerCase(Locale.ROOT), sql);
    }

    Optional<String> find(String name) {
      return Optional.ofNullable(columns.get(name.toLowerCase(Locale.ROOT)));
    }
  }

  static Optional<Join> of(Definition definition, Named<Settings> entry, Timing left) {
    Optional<Join> join =
        Reference.read(entry.key(), definition.diagnostics())
            .map(to -> definition.node(to.ref()))
            .map(
                other ->
                    new Join(
                        other,
                        using(entry.value(), left, other.timing()),
                        entry.value(),
                        entry.at()));
    join.ifPresent(each -> each.checkUnique(definition));
    join.ifPresent(each -> each.warnOfUnsaidDs(definition));
    return join;
  }

  /** To match {@code ds} with {@code ds} says only what a join on partitions does by itself. */
  private static List<Named<String>> using(Settings settings, Timing left, Timing other) {
    boolean isImplied =
        left.isTimed()
            && other.isTimed()
            && other.size().isPresent()
            && (left.size().isEmpty() || left.size().equals(other.size()));
    return settings.get(ModelKeys.USING).stream()
        .filter(
            pair ->
                !(isImplied
                    && pair.name().equalsIgnoreCase(TimeSql.DS)
                    && pair.value().equalsIgnoreCase(TimeSql.DS)))
        .toList();
  }

  /** What additivity needs to know of it, given the size of the left side's partitions. */
  Shaping.Joined profiled(boolean leftSpansTime, Optional<PartitionSize> leftSize) {
    Timing timing = other.timing();
    Optional<PartitionSize> size = timing.size().filter(unused -> isByPartition());
    Stay steady = size.isPresent() ? Stay.of(size) : Stay.ALWAYS;
    if (timing.form() == Timing.Form.VERSIONS) {
      // An entity has no match before its first version, which a feed of changes opens at any time.
      boolean isByExtract =
          other.declared().settings().find(HistoryFeed.FEED).orElse(HistoryFeed.Kind.FULL)
              == HistoryFeed.Kind.FULL;
      steady = isByExtract ? Stay.of(timing.size()) : Stay.NEVER;
    }
    return new Shaping.Joined(
        other.name(),
        Inference.of(other),
        pairs(using),
        settings.find(ModelKeys.JOINED_COLUMNS).map(Join::pairs),
        size.isPresent() && leftSize.filter(own -> own.tiles(size.get())).isPresent(),
        leftSpansTime && (size.isEmpty() || !size.equals(leftSize)),
        steady);
  }

  private static Map<String, String> pairs(List<Named<String>> names) {
    Map<String, String> pairs = new LinkedHashMap<>();
    names.forEach(pair -> pairs.put(pair.name(), pair.value()));
    return pairs;
  }

  public Edge edge(Definition definition, Timing reader, Timing left, Span back) {
    boolean hasTime = left.isTimed() || reader.calendar().isPresent();
    if (isByPartition()) {
      PartitionSize size = other.timing().size().orElseThrow();
      Optional<PartitionSize> own =
          !left.isTimed()
              ? reader.size()
              : left.size().filter(unused -> left.timeColumn().equalsIgnoreCase(TimeSql.DS));
      if (!hasTime || own.filter(each -> !each.tiles(size)).isPresent()) {
        definition
            .diagnostics()
            .error(
                at,
                other.name()
                    + " has a row for each "
                    + size
                    + ", and a row of this model does not fall in just one",
                "add a date column to using, matched with ds, or join a model with longer partitions");
      }
    }
    return hasTime && (isByPartition() || other.timing().form() == Timing.Form.VERSIONS)
        ? Edge.window(other.ref(), back)
        : DependencyRules.whole(definition, reader, other, at);
  }

  String clause(Context context, Left left) {
    List<String> conditions = new ArrayList<>();
    for (Named<String> pair : using) {
      conditions.add(
          left.find(pair.name()).orElse("input." + quote(pair.name()))
              + " = "
              + column(pair.value()));
    }
    String relation = context.whole(other);
    if (other.timing().form() == Timing.Form.VERSIONS) {
      conditions.add(
          left.time().map(time -> validAt(context, time)).orElse(column(Versions.IS_CURRENT)));
    } else if (isByPartition()) {
      Calendar calendar = new Calendar(other.timing().size().orElseThrow(), context.zone());
      Output time = left.time().orElseThrow();
      relation = context.cut(other, calendar.cover(left.window()));
      conditions.add(
          column(TimeSql.DS)
              + " = "
              + context
                  .time()
                  .partitionOf(time.sql(), time.column().type(), calendar.size(), left.window()));
    }
    return "LEFT JOIN " + relation + " AS " + alias() + " ON " + Sql.and(conditions);
  }

  /** The columns that it adds. */
  List<Output> columns(Context context, Left left) {
    List<Column> available = context.catalog().columns(other);
    List<Output> added = new ArrayList<>();
    Optional<List<Named<String>>> listed = settings.find(ModelKeys.JOINED_COLUMNS);
    for (Named<String> pair : listed.orElse(List.of())) {
      // The engine names a column that is missing; with no warehouse, its type is not known.
      Column joined =
          Column.find(available, pair.value())
              .orElse(new Column(pair.value(), SqlType.Simple.VARCHAR));
      added.add(new Output(joined.named(pair.name()), column(pair.value())));
    }
    if (listed.isEmpty()) {
      List<String> skipped = skipped();
      available.stream()
          .filter(column -> !column.isAmong(skipped))
          .forEach(column -> added.add(new Output(column, column(column.name()))));
    }
    for (Output output : added) {
      String name = output.column().name();
      if (left.find(name).isPresent()) {
        throw GrainlineException.failed(clash(name).render());
      }
    }
    return added;
  }

  /** The rows joined so far with the columns that it adds; {@code time} is that of each row. */
  Flow trace(Tracer tracer, Flow left, Optional<TracedColumn> time) {
    Flow right = tracer.relation(other);
    for (Named<String> pair : using) {
      tracer.use(
          List.of(
              tracer.require(left, pair.name(), pair.at()),
              tracer.require(right, pair.value(), pair.at())));
    }
    boolean isVersions = other.timing().form() == Timing.Form.VERSIONS;
    if (isVersions || isByPartition()) {
      tracer.use(right, isVersions ? Versions.VALIDITY : List.of(TimeSql.DS));
      tracer.use(time.stream().toList());
    }
    tracer.fact("join " + other.ref() + pairs(using) + isByPartition() + other.timing());
    Flow added =
        settings
            .find(ModelKeys.JOINED_COLUMNS)
            .map(
                pairs ->
                    Flow.of(
                        pairs.stream()
                            .map(
                                pair ->
                                    tracer
                                        .require(right, pair.value(), pair.at())
                                        .named(pair.name()))
                            .toList()))
            .orElseGet(
                () ->
                    new Flow(
                        right.keeping(column -> !column.isAmong(skipped())).columns(),
                        right.passed().unlisted(),
                        right.shapedBy()));
    added.names().stream()
        .filter(name -> left.listed(name).isPresent())
        .map(this::clash)
        .forEach(clash -> tracer.error(at, clash.message(), clash.fix()));
    return new Flow(
        left.listing(added.columns()).columns(),
        Unlisted.either(left.unlisted(), added.unlisted()),
        Flow.union(left.shapedBy(), added.shapedBy()));
  }

  /** The other side's columns that it adds only if they are listed. */
  private List<String> skipped() {
    List<String> skipped = new ArrayList<>(matched());
    skipped.addAll(List.of(TimeSql.DS, other.timing().timeColumn()));
    skipped.addAll(Versions.VALIDITY);
    return skipped;
  }

  private Diagnostic clash(String name) {
    return Diagnostic.error(
        at,
        "the join adds \"" + name + "\", which the input has already",
        "list the columns to add, with another name for this one: columns: {%s_%s: %2$s}"
            .formatted(other.name(), name));
  }

  private String validAt(Context context, Output time) {
    boolean isZoned =
        Column.find(context.catalog().columns(other), Versions.VALID_FROM)
            .filter(column -> column.type() == SqlType.Simple.TIMESTAMPTZ)
            .isPresent();
    String moment =
        isZoned ? time.sql() : context.time().wallClock(time.sql(), time.column().type());
    return column(Versions.VALID_FROM)
        + " <= "
        + moment
        + " AND "
        + moment
        + " < "
        + column(Versions.VALID_TO);
  }

  private void checkUnique(Definition definition) {
    List<List<String>> keys = new ArrayList<>();
    if (other instanceof ModelNode model) {
      model.key().ifPresent(keys::add);
    }
    if (!(other instanceof RejectsNode)) {
      keys.addAll(UniqueKeys.of(other.declared()));
    }
    Optional<List<String>> key =
        keys.stream().min(Comparator.comparing(each -> unmatched(each).size()));
    if (key.isEmpty()) {
      definition
          .diagnostics()
          .error(
              at,
              "nothing says what makes the rows of "
                  + other.ref()
                  + " unique, so this join could fan out",
              other.ref().isSource()
                  ? "add tests: [{unique: "
                      + matched()
                      + "}] to "
                      + other.declared().path()
                      + ", or join a model that reads it and declares a grain"
                  : "declare a grain in " + other.declared().path());
      return;
    }
    List<String> missing = unmatched(key.get());
    if (!missing.isEmpty()) {
      definition
          .diagnostics()
          .error(
              at,
              "this join could fan out: the rows of "
                  + other.name()
                  + " are unique by "
                  + key.get()
                  + ", and using leaves out "
                  + String.join(", ", missing),
              "add "
                  + String.join(", ", missing)
                  + " to using, or join a rollup of "
                  + other.name()
                  + " with grain "
                  + matched());
    }
  }

  /** A view or a table looks like a lookup, unless its grain or {@code using} names {@code ds}. */
  private void warnOfUnsaidDs(Definition definition) {
    if (other instanceof ModelNode model
        && model.calendar().isEmpty()
        && isByPartition()
        && !asksForSameDs()
        && model.declared().grain().stream().noneMatch(TimeSql.DS::equalsIgnoreCase)) {
      definition
          .diagnostics()
          .warning(
              at,
              "%s passes on the ds of a partitioned model, so a row here meets only its rows of the same %s"
                  .formatted(other.name(), other.timing().size().orElseThrow()),
              "if that is meant, add ds to the grain of "
                  + other.name()
                  + "; to meet one row whatever its ds, join a deduped model with partition: none");
    }
  }

  private List<String> unmatched(List<String> key) {
    return key.stream()
        .filter(column -> matched().stream().noneMatch(column::equalsIgnoreCase))
        .filter(column -> !(isByPartition() && column.equalsIgnoreCase(TimeSql.DS)))
        .toList();
  }

  /** Whether the other side repeats its grain in each partition, and using does not choose one. */
  private boolean isByPartition() {
    return other.timing().isTimed()
        && other.timing().size().isPresent()
        && matched().stream().noneMatch(TimeSql.DS::equalsIgnoreCase)
        && (asksForSameDs() || !isGroupedOverAllTime());
  }

  private boolean asksForSameDs() {
    return using.size() < settings.get(ModelKeys.USING).size();
  }

  /** Whether the other side passes on a {@code ds}, but has each grain under just one of them. */
  private boolean isGroupedOverAllTime() {
    return other instanceof ModelNode model
        && model.calendar().isEmpty()
        && (model.kind() instanceof DedupedKind || model.kind() instanceof NestedKind)
        && model.declared().grain().stream().noneMatch(TimeSql.DS::equalsIgnoreCase);
  }

  private List<String> matched() {
    return using.stream().map(Named::value).toList();
  }

  /** Its alias, if its rows are to be sent to every worker. */
  Optional<String> broadcastAlias() {
    return Optional.of(alias()).filter(unused -> settings.get(ModelKeys.BROADCAST));
  }

  private String alias() {
    return quote("joined_" + other.name());
  }

  private String column(String name) {
    return alias() + "." + quote(name);
  }
}
