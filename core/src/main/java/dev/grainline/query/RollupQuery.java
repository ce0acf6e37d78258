package dev.grainline.query;

import static dev.grainline.sql.Sql.quote;
import static java.util.stream.Collectors.joining;

import dev.grainline.additivity.AdditivityKeys;
import dev.grainline.additivity.Combination;
import dev.grainline.additivity.Groups;
import dev.grainline.additivity.Profile;
import dev.grainline.additivity.Regrouping;
import dev.grainline.additivity.Shaping;
import dev.grainline.additivity.Stay;
import dev.grainline.aggregate.AggregateKeys;
import dev.grainline.aggregate.Output;
import dev.grainline.config.Settings;
import dev.grainline.diagnostic.Diagnostic;
import dev.grainline.diagnostic.Diagnostics;
import dev.grainline.diagnostic.GrainlineException;
import dev.grainline.diagnostic.Location;
import dev.grainline.diagnostic.Suggestions;
import dev.grainline.engine.EngineException;
import dev.grainline.engine.Row;
import dev.grainline.engine.TimeSql;
import dev.grainline.internal.Internal;
import dev.grainline.materialization.Context;
import dev.grainline.materialization.Merging;
import dev.grainline.materialization.ModelNode;
import dev.grainline.materialization.Periods;
import dev.grainline.materialization.Rows;
import dev.grainline.materialization.internal.input.RelationNames;
import dev.grainline.model.Ref;
import dev.grainline.project.Project;
import dev.grainline.run.Bench;
import dev.grainline.run.Warehouse;
import dev.grainline.run.internal.session.WideSums;
import dev.grainline.sql.Column;
import dev.grainline.sql.Sql;
import dev.grainline.sql.SqlType;
import dev.grainline.template.Template;
import dev.grainline.time.Calendar;
import dev.grainline.time.Interval;
import dev.grainline.time.IntervalSet;
import dev.grainline.time.PartitionSize;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** A question to a rollup, which is checked as a rollup of it would be. It reads no raw rows. */
public final class RollupQuery {
  /**
   * What is asked.
   *
   * @param per the period of each row; nothing for all of the range
   * @param where a SQL condition on the rollup's rows
   */
  public record Question(
      String model,
      List<String> measures,
      List<String> by,
      Optional<PartitionSize> per,
      Interval range,
      Optional<String> where) {
    Question of(String rollup) {
      return new Question(rollup, measures, by, per, range, where);
    }
  }

  private static final Location AT = Location.of("query");

  private final ModelNode model;
  private final List<String> measures;
  private final List<String> by;
  private final Optional<PartitionSize> per;
  private final Interval range;
  private final Optional<Template> where;
  private final List<Combination> combinations;
  private final List<Diagnostic> doubts;

  /**
   * Checks a question, with no warehouse.
   *
   * @throws GrainlineException with the reason, if the answer would be wrong
   */
  public RollupQuery(Project project, Question question) {
    this.model = rollup(project, question.model());
    Optional<PartitionSize> size = model.timing().size();
    List<String> grain = new ArrayList<>(model.declared().grain());
    size.ifPresent(unused -> grain.add(TimeSql.DS));
    this.measures = known(question.measures(), model.profile().measures(), "measure");
    List<String> asked = known(question.by(), grain, "dimension");
    boolean isByDs = size.isPresent() && asked.contains(TimeSql.DS);
    this.by = asked.stream().filter(name -> !(isByDs && name.equals(TimeSql.DS))).toList();
    this.per = question.per().or(() -> size.filter(unused -> isByDs));
    this.range = question.range();
    this.where = question.where().map(sql -> project.query("--where", sql));
    checkTime(project);

    boolean keepsTime =
        size.isPresent()
            && (per.equals(size)
                || (range.hasStart()
                    && new Calendar(size.get(), project.zone())
                        .partitionAt(range.start())
                        .equals(range)));
    Groups groups =
        new Groups(
            model.name(),
            by,
            keepsTime || by.contains(TimeSql.DS) ? Groups.Time.KEPT : Groups.Time.MERGED,
            Stay.of(keepsTime ? size : per),
            per.isPresent() || by.contains(TimeSql.DS),
            Groups.Asker.QUERY);
    Diagnostics diagnostics = new Diagnostics();
    if (project.settings().find(AdditivityKeys.STRICT).orElse(false)) {
      diagnostics.refuseDoubts();
    }
    Profile rows = where.map(sql -> Shaping.where(model.profile(), sql)).orElse(model.profile());
    Regrouping regrouping = new Regrouping(rows, groups, diagnostics);
    regrouping.combine(measures.stream().map(RollupQuery::wanted).toList());
    diagnostics.throwErrors();
    this.combinations = regrouping.combinations();
    this.doubts = diagnostics.all();
  }

  /**
   * Checks a question against every rollup, whatever it names. The result chooses among those that
   * can answer it, by what is published.
   *
   * @throws GrainlineException with the reasons, if none can
   */
  @Internal
  public static Function<Warehouse, RollupQuery> search(Project project, Question question) {
    return new RollupSearch(project, question)::choose;
  }

  /** The name of the rollup that it reads. */
  @Internal
  public String rollup() {
    return model.name();
  }

  /** What to tell beside the answer: the sums that are not proved, and the partitions left out. */
  @Internal
  public List<String> notes() {
    return Stream.concat(
            doubts.stream().map(QueryNotes::ofDoubt),
            merged().flatMap(each -> QueryNotes.ofPick(each, model.name(), per).stream()))
        .toList();
  }

  ModelNode model() {
    return model;
  }

  boolean isInDoubt() {
    return !doubts.isEmpty();
  }

  boolean isEstimated() {
    return merged()
        .anyMatch(
            each ->
                each.settings()
                    .find(AggregateKeys.STORE)
                    .equals(Optional.of(AggregateKeys.Store.SKETCH)));
  }

  private Stream<Combination.Merged> merged() {
    return combinations.stream()
        .filter(Combination.Merged.class::isInstance)
        .map(Combination.Merged.class::cast);
  }

  /** The SQL, which depends on the types of the rollup's columns and on how far it is built. */
  public String sql(Warehouse warehouse) {
    return sql(warehouse, false);
  }

  /** Gives the answer: {@code ds} if it is by period, the dimensions, then the measures. */
  public void run(Warehouse warehouse, Consumer<List<Column>> header, Consumer<Row> rows) {
    try (Bench bench = warehouse.bench("query")) {
      // The answer is sorted or one row, so every sum is known before the first row is.
      List<List<Column>> unsent = new ArrayList<>();
      Runnable begin =
          () -> {
            unsent.forEach(header);
            unsent.clear();
          };
      try {
        bench
            .session()
            .streamLarge(
                sql(warehouse, false),
                unsent::add,
                row -> {
                  begin.run();
                  rows.accept(row);
                });
        begin.run();
      } catch (EngineException error) {
        if (!WideSums.isOverflow(error, bench.dialect())) {
          throw error;
        }
        bench.session().streamLarge(sql(warehouse, true), header, rows);
      }
    }
  }

  private String sql(Warehouse warehouse, boolean hasWideSums) {
    try (Bench bench = warehouse.bench("query")) {
      IntervalSet built = warehouse.states().get(model.ref()).built();
      return sql(
          bench.context().withWideSums(hasWideSums),
          () -> model.calendar().isPresent() ? built : held(bench));
    }
  }

  /** From the first to the last {@code ds} of a rollup that is one table. */
  private IntervalSet held(Bench bench) {
    Context context = bench.context();
    Row ends =
        bench
            .session()
            .query("SELECT min(ds), max(ds) FROM " + context.whole(model) + " AS held")
            .get(0);
    Calendar calendar =
        new Calendar(model.timing().size().orElse(PartitionSize.DAY), context.zone());
    return ends.isNull(0)
        ? IntervalSet.EMPTY
        : IntervalSet.of(new Interval(ends.time(0), calendar.partitionAt(ends.time(1)).end()));
  }

  private Interval covered(IntervalSet built) {
    return range.intersect(
        built.isEmpty() ? model.timing().span() : new Interval(built.start(), built.end()));
  }

  private String sql(Context context, Supplier<IntervalSet> built) {
    String all = context.cut(model, range);
    String condition =
        where
            .map(
                sql ->
                    Sql.group(
                        RelationNames.render(
                            sql,
                            context,
                            Optional.empty(),
                            List.of(model.name()),
                            hole -> context.whole(context.node(hole.ref().orElseThrow())))))
            .orElse("TRUE");
    Rows input =
        new Rows(
            "SELECT * FROM " + all + " AS " + quote(model.name()) + Sql.where(condition),
            context.catalog().columns(model));
    List<Output> groups = new ArrayList<>();
    per.ifPresent(
        size -> {
          SqlType ds = input.require(TimeSql.DS, AT).type();
          groups.add(
              new Output(
                  TimeSql.dsColumn(size),
                  context.time().partitionOf(TimeSql.DS, ds, size, Interval.ALL)));
        });
    input.require(by, AT).forEach(column -> groups.add(Rows.same(column)));
    Supplier<Periods> periods =
        () ->
            new Periods(
                context.time(),
                all,
                input.require(TimeSql.DS, AT),
                model.timing().size().orElse(PartitionSize.DAY),
                per,
                covered(built.get()));
    Merging merging = new Merging(context, input, groups, periods);
    combinations.forEach(each -> merging.combine(each, "TRUE", AT));
    List<String> keys = groups.stream().map(group -> group.column().name()).toList();
    Stream<String> values = input.require(measures, AT).stream().map(Column::name);
    return merging.values(Stream.concat(keys.stream(), values).toList())
        + (keys.isEmpty()
            ? ""
            : keys.stream()
                .map(key -> quote(key) + " NULLS LAST")
                .collect(joining(", ", "\nORDER BY ", "")));
  }

  private void checkTime(Project project) {
    Optional<PartitionSize> size = model.timing().size();
    if (size.isEmpty()) {
      if (per.isPresent() || !range.equals(Interval.ALL)) {
        throw GrainlineException.invalid(
            model.name() + " has no partitions: leave out --per, --from and --to");
      }
      return;
    }
    if (per.filter(period -> !size.get().tiles(period)).isPresent()) {
      throw GrainlineException.invalid(
          "%s has a row for each %s, and a %s is not a whole number of those: use --per %s"
              .formatted(
                  model.name(),
                  size.get(),
                  per.get(),
                  Stream.of(PartitionSize.values())
                      .filter(size.get()::tiles)
                      .map(PartitionSize::toString)
                      .collect(joining(" or "))));
    }
    Calendar calendar = new Calendar(size.get(), project.zone());
    Interval whole = calendar.cover(range);
    Interval extent = model.timing().extent();
    if (size.get() != PartitionSize.HOUR
        && !whole.intersect(extent).equals(range.intersect(extent))) {
      throw GrainlineException.invalid(
          "%s has a row for each %s, and --from and --to must not cut one: use%s%s"
              .formatted(
                  model.name(),
                  size.get(),
                  range.hasStart() ? " --from " + whole.start().toLocalDate() : "",
                  range.hasEnd() ? " --to " + whole.end().minusDays(1).toLocalDate() : ""));
    }
  }

  private List<String> known(List<String> names, List<String> choices, String noun) {
    List<String> lower = choices.stream().map(name -> name.toLowerCase(Locale.ROOT)).toList();
    List<String> asked =
        names.stream().map(name -> name.toLowerCase(Locale.ROOT)).distinct().toList();
    for (String name : asked) {
      if (!lower.contains(name)) {
        throw GrainlineException.invalid(
            "%s has no %s \"%s\": %s"
                .formatted(
                    model.name(),
                    noun,
                    name,
                    lower.isEmpty() ? "it has none" : Suggestions.fix(name, lower)));
      }
    }
    return asked;
  }

  private static Regrouping.Wanted wanted(String measure) {
    Template column = new Template(List.of(new Template.Code(quote(measure), AT)), AT);
    return new Regrouping.Wanted(
        measure, Settings.empty(AT), Optional.of(column), Optional.empty(), AT);
  }

  private static ModelNode rollup(Project project, String name) {
    List<ModelNode> rollups =
        project.models().stream().filter(model -> model.kindName().equals("rollup")).toList();
    String bare = name.replaceFirst("^ref\\.", "");
    return rollups.stream()
        .filter(model -> model.name().equals(bare))
        .findFirst()
        .orElseThrow(
            () ->
                GrainlineException.invalid(
                    (project.has(Ref.model(bare))
                            ? bare + " is not a rollup, and query reads only those: "
                            : "there is no rollup \"" + bare + "\": ")
                        + (rollups.isEmpty()
                            ? "the project has none; use grainline sql"
                            : Suggestions.fix(
                                bare, rollups.stream().map(ModelNode::name).toList()))));
  }
}
