package dev.grainline.materialization;

import static java.util.Objects.requireNonNull;

import dev.grainline.config.Key;
import dev.grainline.config.SqlSource;
import dev.grainline.diagnostic.Diagnostics;
import dev.grainline.model.Model;
import dev.grainline.model.ModelKeys;
import dev.grainline.model.Partitioning;
import dev.grainline.model.Ref;
import dev.grainline.template.Template;
import dev.grainline.template.Templates;
import dev.grainline.time.Interval;
import dev.grainline.time.PartitionSize;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/**
 * A model being checked, with what it may refer to.
 *
 * @param templates every piece of its SQL, expanded
 * @param compiler expands the SQL of tests, which is no part of the definition
 * @param nodes finds what it reads, all of which is checked already
 * @param projectStart the first time that the project covers
 */
public record Definition(
    Model model,
    Map<SqlSource, Template> templates,
    Templates compiler,
    Function<Ref, Node> nodes,
    ZoneId zone,
    LocalDateTime projectStart,
    Diagnostics diagnostics) {

  private static final Set<Template.Kind> IN_ANY_SQL =
      EnumSet.of(Template.Kind.REF, Template.Kind.SOURCE);

  public Node node(Ref ref) {
    return nodes.apply(ref);
  }

  public Template template(SqlSource sql) {
    return requireNonNull(templates.get(sql));
  }

  public void error(Key<?> key, String message, String fix) {
    diagnostics.error(model.at(key), message, fix);
  }

  /** "a cumulative model", for messages. */
  public String noun() {
    return Materializations.noun(model.get(ModelKeys.MATERIALIZATION));
  }

  /** The timing of a model that is built a partition at a time, by default as its input is. */
  public Timing advancing(Timing.Form form, Optional<String> time, List<Input> inputs) {
    PartitionSize inherited =
        inputs.stream()
            .flatMap(input -> input.size().stream())
            .max(Comparator.naturalOrder())
            .orElse(PartitionSize.DAY);
    return advancing(form, time, inputs, inherited);
  }

  public Timing advancing(
      Timing.Form form, Optional<String> time, List<Input> inputs, PartitionSize usualSize) {
    if (saysUnpartitioned()) {
      error(
          ModelKeys.PARTITION,
          noun() + " always has partitions",
          "use hour, day, week, month or year");
    }
    PartitionSize size =
        model.find(ModelKeys.PARTITION).flatMap(Partitioning::size).orElse(usualSize);
    LocalDateTime start = model.find(ModelKeys.START).map(Interval::start).orElse(projectStart);
    if (start.isBefore(projectStart)) {
      error(
          ModelKeys.START,
          "the model starts before the project does",
          "use " + projectStart.toLocalDate() + " or later, or move start in grainline.yml");
    }
    LocalDateTime end = model.find(ModelKeys.END).map(Interval::end).orElse(Interval.END);
    if (!end.isAfter(start)) {
      error(
          ModelKeys.END,
          "the model ends before it starts",
          "use " + start.toLocalDate() + " or later");
    }
    Interval extent =
        new Interval(start, Interval.later(start, Interval.earlier(end, endOf(inputs))));
    return new Timing(form, time, Optional.of(size), extent, zone, true);
  }

  /** The timing of a view or a table. With a {@code time}, it keeps the size of its input. */
  public Timing whole(Timing.Form form, Optional<String> time, List<Input> inputs) {
    Optional<PartitionSize> size =
        time.flatMap(
            unused ->
                inputs.stream()
                    // An scd table advances by partitions, and has no ds to pass on.
                    .filter(
                        input ->
                            input.origin().filter(origin -> origin.timing().isTimed()).isPresent())
                    .flatMap(input -> input.size().stream())
                    .findFirst());
    boolean isFromTimedData = time.isPresent() || inputs.stream().anyMatch(Input::isFromTimedData);
    return new Timing(
        form, time, size, new Interval(projectStart, endOf(inputs)), zone, isFromTimedData);
  }

  /** Partitioned if the inputs are timed and the model does not say otherwise; else a table. */
  public Timing partitionedIfTimed(
      Optional<String> time, Optional<String> timeAsTable, List<Input> inputs) {
    boolean asksForPartitions = model.find(ModelKeys.PARTITION).isPresent();
    if (!saysUnpartitioned() && (asksForPartitions || inputs.stream().anyMatch(Input::isTimed))) {
      return advancing(Timing.Form.PARTITIONED, time, inputs);
    }
    for (Key<?> key :
        List.of(ModelKeys.START, ModelKeys.END, ModelKeys.RETENTION, ModelKeys.PARTIAL)) {
      if (model.settings().has(key) && model.at(key).file().equals(model.path())) {
        error(
            key,
            "\"" + key.name() + "\" needs partitions, and this model has none",
            "remove it, or give the model a timed input");
      }
    }
    return whole(Timing.Form.TABLE, timeAsTable, inputs);
  }

  /**
   * Reports the holes of an expression that cannot be filled row by row; gives the rest as edges.
   */
  public List<Edge> checkExpression(SqlSource sql, Timing reader) {
    List<Edge> edges = new ArrayList<>();
    for (Template.Hole hole : template(sql).holes()) {
      if (IN_ANY_SQL.contains(hole.kind())
          && !node(hole.ref().orElseThrow()).timing().isFromTimedData()) {
        edges.add(Edge.of(hole.ref().orElseThrow(), Edge.Mode.WHOLE));
      } else if (hole.kind() != Template.Kind.DS || reader.form() != Timing.Form.PARTITIONED) {
        diagnostics.error(
            hole.at(),
            hole + " cannot be used in this expression",
            "an expression sees its row, vars, macros and untimed lookups; bring anything else in through join or sql");
      }
    }
    return edges;
  }

  private boolean saysUnpartitioned() {
    return model.find(ModelKeys.PARTITION).equals(Optional.of(Partitioning.NONE));
  }

  /** A model ends with its timed inputs, once all of them have ended. */
  private static LocalDateTime endOf(List<Input> inputs) {
    return inputs.stream()
        .flatMap(input -> input.nodes().stream())
        .map(Node::timing)
        .filter(Timing::isFromTimedData)
        .map(timing -> timing.span().end())
        .max(Comparator.naturalOrder())
        .orElse(Interval.END);
  }
}
