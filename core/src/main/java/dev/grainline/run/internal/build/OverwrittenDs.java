package dev.grainline.run.internal.build;

import dev.grainline.engine.Dialect;
import dev.grainline.engine.EngineException;
import dev.grainline.engine.Row;
import dev.grainline.engine.TimeSql;
import dev.grainline.materialization.Context;
import dev.grainline.materialization.Input;
import dev.grainline.materialization.ModelNode;
import dev.grainline.materialization.Node;
import dev.grainline.materialization.Rows;
import dev.grainline.materialization.internal.aggregating.CumulativeKind;
import dev.grainline.materialization.internal.aggregating.ReducedKind;
import dev.grainline.materialization.internal.aggregating.RollupKind;
import dev.grainline.materialization.internal.input.DependencyRules;
import dev.grainline.model.ModelKeys;
import dev.grainline.model.Ref;
import dev.grainline.run.RunListener;
import dev.grainline.run.internal.publish.Destination;
import dev.grainline.run.internal.session.BuildContext;
import dev.grainline.sql.Column;
import dev.grainline.sql.Sql;
import dev.grainline.sql.SqlType;
import dev.grainline.sql.internal.parse.Expr;
import dev.grainline.sql.internal.parse.From;
import dev.grainline.sql.internal.parse.Grammar;
import dev.grainline.sql.internal.parse.Name;
import dev.grainline.sql.internal.parse.Parsed;
import dev.grainline.sql.internal.parse.Parser;
import dev.grainline.sql.internal.parse.Query;
import dev.grainline.sql.internal.parse.Syntax;
import dev.grainline.sql.internal.parse.Trees;
import dev.grainline.template.Template;
import dev.grainline.time.Calendar;
import dev.grainline.time.Interval;
import dev.grainline.time.IntervalSet;
import dev.grainline.time.PartitionSize;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/** Warns where a partition's {@code ds} takes the place of another value in the input's own. */
final class OverwrittenDs {
  private final BuildContext build;
  private final ModelNode model;
  private final Calendar calendar;
  private final Context context;

  OverwrittenDs(BuildContext build, Destination to) {
    this.build = build;
    this.model = to.model();
    this.calendar = model.calendar().orElseThrow();
    this.context =
        model.timing().keepsVersions()
            ? build.bench().context()
            : build.bench().context().withSelf(to.table().sql());
  }

  /** Looks at the input of partitions that were just built, unless no value can have been lost. */
  void check(IntervalSet built) {
    boolean aggregates =
        model.kind() instanceof RollupKind
            || model.kind() instanceof CumulativeKind
            || model.kind() instanceof ReducedKind;
    if (built.isEmpty()
        || (aggregates && model.declared().grain().stream().noneMatch(OverwrittenDs::isDs))) {
      return;
    }
    model.recipe().inputs().stream()
        .filter(this::mayHaveOwn)
        .flatMap(input -> example(input, built).stream())
        .findFirst()
        .ifPresent(
            row ->
                build
                    .recorder()
                    .say(
                        RunListener.Level.WARNING,
                        "%s: its input's own column ds is not kept, since ds names the partition: it is %s in the partition %s\n  to keep it, give it another name in select or in the SQL; to partition by it, set time: ds"
                            .formatted(
                                model.name(),
                                row.isNull(0) ? "NULL" : row.text(0),
                                calendar.name(row.time(1)))));
  }

  /** Whether a {@code ds} can come from anywhere but the partitions of a model. */
  private boolean mayHaveOwn(Input input) {
    if (namesOne(model)) {
      return true;
    }
    if (input.origin().isEmpty()
        && anyInSql(model, OverwrittenDs::passesOne)
        && (input.nodes().stream().anyMatch(this::hasOtherPartitions)
            || input.mayAlterDs(model.timing()))) {
      return true;
    }
    boolean readsOtherPartitions =
        input.origin().isEmpty()
            && input.time().filter(OverwrittenDs::isDs).isEmpty()
            && model.declared().settings().has(ModelKeys.READS);
    Deque<Node> open = new ArrayDeque<>(input.origin().map(List::of).orElseGet(input::nodes));
    Set<Ref> seen = new HashSet<>();
    while (!open.isEmpty()) {
      Node node = open.remove();
      if (!seen.add(node.ref())
          || (node.calendar().isPresent() && !readsOtherPartitions)
          || Column.find(build.bench().columns(node), TimeSql.DS).isEmpty()) {
        continue;
      }
      if (node.calendar().isEmpty() && node instanceof ModelNode whole && !namesOne(whole)) {
        whole.recipe().inputs().forEach(further -> open.addAll(further.nodes()));
      } else {
        return true;
      }
    }
    return false;
  }

  private boolean hasOtherPartitions(Node node) {
    return node.calendar().filter(other -> other.size() != calendar.size()).isPresent();
  }

  /** Whether a model's own SQL may make a column {@code ds} of anything but its partition. */
  private boolean namesOne(ModelNode node) {
    if (node.declared().find(ModelKeys.SELECT).orElse(List.of()).stream()
        .anyMatch(item -> isDs(item.name()))) {
      return true;
    }
    return anyInSql(node, OverwrittenDs::namesOne);
  }

  /** Whether a part of a model's own SQL meets a test, or the SQL cannot be read. */
  private boolean anyInSql(ModelNode node, Predicate<Syntax> test) {
    Optional<String> sql =
        node.declared()
            .find(ModelKeys.SQL)
            .map(written -> node.template(written).render(Template.Hole::toString));
    if (sql.isEmpty()) {
      return false;
    }
    Parsed<Query> parsed =
        Parser.query(sql.get(), Grammar.of(context.dialect().name()).orElse(Grammar.PLAINEST));
    return parsed.obstacle().isPresent() || Trees.all(parsed.tree()).stream().anyMatch(test);
  }

  private static boolean passesOne(Syntax node) {
    return node instanceof Syntax.Item item
        && item.aliases().isEmpty()
        && item.value() instanceof Expr.Column column
        && isDs(column.parts().get(column.parts().size() - 1).text());
  }

  private static boolean namesOne(Syntax node) {
    return (node instanceof Syntax.Item item
            && hasDs(item.aliases())
            && !(item.value() instanceof Expr.Tag tag && isDs(tag.name())))
        || (node instanceof From.Aliased aliased && hasDs(aliased.columns()))
        || (node instanceof Syntax.Cte cte && hasDs(cte.columns()))
        || (node instanceof From.Table table && !table.isTag() && table.name().size() > 1)
        || (node instanceof From.Function function
            && !function.call().name().get(0).text().equalsIgnoreCase("unnest"));
  }

  private Optional<Row> example(Input input, IntervalSet built) {
    try {
      if (model.observed().isPresent()) {
        return differing(
            input,
            context.describe(input.observable(context)),
            context.time().ds(built.end().minusSeconds(1), calendar.size()));
      }
      Optional<Rows> retimed = input.retimed(context);
      if (retimed.isPresent()) {
        Column time = input.timeColumn(retimed.get()).orElseThrow();
        Interval all = new Interval(built.start(), built.end());
        return differing(
            input, retimed.get(), DependencyRules.partitionOf(context, model.timing(), time, all));
      }
      int most =
          input.readsPrevious()
              ? 1
              : input.isBatchedFor(model.timing())
                  ? Integer.MAX_VALUE
                  : context.dialect().mostBranches();
      for (Interval range : built.intervals()) {
        List<Interval> partitions = calendar.partitions(range);
        for (long from = 0; from < partitions.size(); from += most) {
          Interval last = partitions.get((int) Math.min(partitions.size(), from + most) - 1);
          Interval chunk = new Interval(partitions.get((int) from).start(), last.end());
          Optional<Row> found =
              differing(input, input.rows(context, model.timing(), chunk), Input.PARTITION);
          if (found.isPresent()) {
            return found;
          }
        }
      }
    } catch (EngineException e) {
      // A history does not compute select for the rows that it deletes, where it may fail.
      if (e.fault() != EngineException.Fault.DATA) {
        throw e;
      }
    }
    return Optional.empty();
  }

  private Optional<Row> differing(Input input, Rows rows, String partition) {
    Optional<Column> own = Column.find(rows.columns(), TimeSql.DS);
    if (own.isEmpty() || placesExactly(input, own.get())) {
      return Optional.empty();
    }
    Dialect dialect = context.dialect();
    SqlType type = own.get().type();
    String text = dialect.text(own.get().sql(), type);
    String differs =
        type.isTemporal()
            ? dialect.cast(
                    context.time().wallClock(own.get().sql(), type), SqlType.Simple.TIMESTAMP)
                + " IS DISTINCT FROM "
                + dialect.cast(partition, SqlType.Simple.TIMESTAMP)
            : "replace(%s, ' ', 'T') IS DISTINCT FROM %s"
                .formatted(text, dialect.text(partition, TimeSql.dsColumn(calendar.size()).type()));
    return build
        .bench()
        .session()
        .query(
            Sql.select(List.of(text, partition), rows.as("input"))
                + Sql.where(differs)
                + "\nLIMIT 1")
        .stream()
        .findFirst();
  }

  private boolean placesExactly(Input input, Column own) {
    return input.placedBy(model.timing()).filter(OverwrittenDs::isDs).isPresent()
        && own.type() == SqlType.Simple.DATE
        && calendar.size() == PartitionSize.DAY;
  }

  private static boolean hasDs(List<Name> names) {
    return names.stream().map(Name::text).anyMatch(OverwrittenDs::isDs);
  }

  private static boolean isDs(String name) {
    return name.equalsIgnoreCase(TimeSql.DS);
  }
}
