package dev.grainline.materialization.internal.columns;

import dev.grainline.config.Settings;
import dev.grainline.engine.TimeSql;
import dev.grainline.materialization.Node;
import dev.grainline.materialization.RejectsNode;
import dev.grainline.model.ModelKeys;
import dev.grainline.model.Ref;
import dev.grainline.model.SourceKeys;
import dev.grainline.sql.Column;
import dev.grainline.sql.SqlType;
import dev.grainline.sql.internal.bind.Binder;
import dev.grainline.sql.internal.bind.Bound;
import dev.grainline.sql.internal.bind.Catalog;
import dev.grainline.sql.internal.bind.Fingerprints;
import dev.grainline.sql.internal.bind.InputColumn;
import dev.grainline.sql.internal.bind.Op;
import dev.grainline.sql.internal.bind.Output;
import dev.grainline.sql.internal.bind.Problem;
import dev.grainline.sql.internal.bind.Rel;
import dev.grainline.sql.internal.bind.Relation;
import dev.grainline.sql.internal.parse.Grammar;
import dev.grainline.template.Template;
import dev.grainline.template.internal.TaggedSql;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Binds one query among a model's inputs, and tells its tracer what the query reads. */
final class SqlTrace {
  private final Tracer tracer;
  private final TaggedSql text;
  private final Optional<Flow> own;
  private final Map<String, Template.Hole> holes = new HashMap<>();

  /** The columns of each relation, by the name that the binder knows it by. */
  private final Map<String, Flow> relations = new HashMap<>();

  private final Optional<Bound> bound;

  /** Binds a query in which the tag {@code this} stands for {@code own}. */
  SqlTrace(Tracer tracer, Template template, Optional<Flow> own) {
    this.tracer = tracer;
    this.own = own;
    this.text = new TaggedSql(template, tracer.surroundings::file);
    template.holes().forEach(hole -> holes.put(hole.toString(), hole));
    this.bound = bind(flow -> flow.unlisted().isPresent());
    bound.ifPresent(query -> tracer.surroundings.bound(text, query, own));
  }

  Optional<Bound> bound() {
    return bound;
  }

  /** The query's columns. It reports the query's problems, and uses what decides its rows. */
  Flow result() {
    Bound query = bound.filter(Bound::isUnderstood).orElse(null);
    if (query == null) {
      return tracer.giveUp();
    }
    // A relation that can lack only its ds is open to lineage, and closed to every other name.
    boolean mayLackDs =
        relations.values().stream().anyMatch(flow -> flow.unlisted().isPresent() && flow.isNamed());
    Bound strict = mayLackDs ? bind(flow -> !flow.isNamed()).orElse(query) : query;
    List<Problem> problems =
        strict.problems().stream()
            .filter(problem -> !(mayLackDs && problem.name().equalsIgnoreCase(TimeSql.DS)))
            .toList();

    if (problems.stream().anyMatch(this::mayNameOwnRows)) {
      return tracer.giveUp();
    }

    problems.forEach(
        problem -> tracer.error(text.locate(problem.range()), problem.message(), problem.fix()));

    Optional<Fingerprints> prints =
        tracer.isDetailed && query.effects().isEmpty() ? query.fingerprints() : Optional.empty();
    tracer.hasUnknownFacts |= prints.isEmpty();
    prints
        .filter(unused -> own.isEmpty() || !query.nodes().stream().allMatch(SqlTrace::keepsRows))
        .ifPresent(each -> tracer.fact(each.rows()));
    tracer.use(columns(query.uses()));
    Set<Ref> shapedBy = new LinkedHashSet<>();
    query.wholeInputs().forEach(name -> shapedBy.addAll(flow(name).shapedBy()));
    tracer.wholeInputs.addAll(shapedBy);

    List<TracedColumn> columns = new ArrayList<>();
    Set<String> seen = new HashSet<>();
    Optional<Unlisted> unlisted = Optional.empty();
    for (Output output : query.output()) {
      List<TracedColumn> parts = columns(output.origins());
      TracedColumn column = TracedColumn.of(output.name().orElse(""), parts);
      if (output.name().isPresent() && seen.add(column.name().toLowerCase(Locale.ROOT))) {
        columns.add(
            new TracedColumn(
                column.name(),
                output.type(),
                column.from(),
                output.copyOf().flatMap(copied -> column(copied).copyOf()),
                prints.flatMap(each -> tracer.fingerprint(each.column(output), parts))));
      } else {
        unlisted = Unlisted.either(unlisted, Optional.of(Unlisted.from(column.from())));
      }
    }
    for (Output rest : query.rest()) {
      Unlisted others =
          rest.copyOf()
              .flatMap(copied -> flow(copied.relation()).unlisted())
              .orElseGet(() -> Unlisted.from(TracedColumn.of("", columns(rest.origins())).from()));
      unlisted = Unlisted.either(unlisted, Optional.of(others));
    }
    return new Flow(columns, unlisted, shapedBy);
  }

  /**
   * A test's filter puts {@code this} in a subquery, which is given its name only when it is run.
   */
  private boolean mayNameOwnRows(Problem problem) {
    return own.isPresent()
        && Stream.of("this", tracer.node.name()).anyMatch(problem.name()::equalsIgnoreCase)
        && text.sql().substring(problem.range().to()).stripLeading().startsWith(".");
  }

  private static boolean keepsRows(Rel node) {
    return node.op() instanceof Op.Scan
        || node.op() instanceof Op.Project
        || node.op() instanceof Op.Window;
  }

  /** A tag with no alias is also known by the name of its table. */
  private List<String> tableNames(Template.Hole hole) {
    Node node = hole.ref().map(tracer.surroundings::node).orElse(tracer.node);
    List<String> names = new ArrayList<>(List.of(node.name()));
    Settings settings = node.declared().settings();
    settings
        .find(ModelKeys.ALIAS)
        .ifPresent(alias -> names.addAll(List.of(alias, alias + RejectsNode.SUFFIX)));
    settings
        .find(SourceKeys.TABLE)
        .ifPresent(
            table -> names.add(table.substring(table.lastIndexOf('.') + 1).replace("\"", "")));
    return names;
  }

  private List<TracedColumn> columns(Set<InputColumn> inputs) {
    return inputs.stream().map(this::column).toList();
  }

  private TracedColumn column(InputColumn input) {
    Flow flow = flow(input.relation());
    if (input.isAny()) {
      return TracedColumn.from(input.name(), flow.from());
    }
    return flow.find(input.name()).orElseGet(() -> TracedColumn.of(input.name(), List.of()));
  }

  private Flow flow(String relation) {
    return Objects.requireNonNull(relations.get(relation));
  }

  private Optional<Bound> bind(Predicate<Flow> isOpen) {
    Catalog catalog =
        new Catalog() {
          @Override
          public Relation relation(String name, boolean isTag) {
            Template.Hole hole = isTag ? holes.get("{{" + name + "}}") : null;
            String known = hole == null ? "table." + name : name(hole);
            Flow flow =
                relations.computeIfAbsent(
                    known, unused -> hole == null ? Flow.stored(List.of(), false) : read(hole));
            return new Relation(
                known,
                flow.columns().stream()
                    .map(each -> new Relation.Attribute(each.name(), each.type().orElse(null)))
                    .toList(),
                isOpen.test(flow));
          }

          @Override
          public List<String> otherNames(String tag) {
            Template.Hole hole = holes.get("{{" + tag + "}}");
            return hole == null ? List.of() : tableNames(hole);
          }

          @Override
          public Optional<SqlType> parameter(String tag) {
            return tracer
                .node
                .calendar()
                .filter(unused -> tag.equals(TimeSql.DS) || tag.equals("next_ds"))
                .map(calendar -> TimeSql.dsColumn(calendar.size()).type());
          }
        };
    return Grammar.of(tracer.dialect().name())
        .map(grammar -> Binder.query(text.sql(), grammar, catalog));
  }

  /** What follows the dot qualifies the columns of a tag that has no alias. */
  private String name(Template.Hole hole) {
    String word = hole.kind().name().toLowerCase(Locale.ROOT);
    if (hole.ref().isPresent()) {
      return word + "." + hole.name();
    }
    return word + "." + (text.sql().contains(word + ".") ? word : tracer.node.name());
  }

  private Flow read(Template.Hole hole) {
    if (hole.kind() != Template.Kind.PREVIOUS) {
      return hole.ref()
          .map(ref -> tracer.relation(tracer.surroundings.node(ref)))
          .or(() -> own)
          .orElseGet(() -> Flow.stored(List.of(), false));
    }
    Node self = tracer.node;
    List<Column> columns = new ArrayList<>(self.declared().typedColumns());
    if (Column.find(columns, TimeSql.DS).isEmpty()) {
      columns.add(TimeSql.dsColumn(self.timing().size().orElseThrow()));
    }
    tracer.hasUnknownFacts = true;
    return Flow.of(
        columns.stream()
            .map(
                each ->
                    TracedColumn.stored(
                        new ColumnRef(self.ref(), each.name()), Optional.of(each.type())))
            .toList());
  }
}
