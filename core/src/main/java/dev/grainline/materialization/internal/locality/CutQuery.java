package dev.grainline.materialization.internal.locality;

import dev.grainline.engine.TimeSql;
import dev.grainline.materialization.ModelNode;
import dev.grainline.materialization.Node;
import dev.grainline.materialization.RejectsNode;
import dev.grainline.materialization.Timing;
import dev.grainline.model.ModelKeys;
import dev.grainline.model.Ref;
import dev.grainline.sql.internal.bind.Binder;
import dev.grainline.sql.internal.bind.Bound;
import dev.grainline.sql.internal.bind.InputColumn;
import dev.grainline.sql.internal.bind.Op;
import dev.grainline.sql.internal.bind.Output;
import dev.grainline.sql.internal.bind.Relation;
import dev.grainline.template.Template;
import dev.grainline.template.internal.TaggedSql;
import dev.grainline.time.PartitionSize;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A query whose timed inputs are cut to partitions of one size. It is bound knowing only their time
 * columns, so what is proved of it does not depend on any file's header.
 */
public final class CutQuery {
  private final Function<Ref, Node> nodes;
  private final PartitionSize size;
  private final Set<Ref> tags;
  private final Bound bound;

  public CutQuery(Template sql, Function<Ref, Node> nodes, PartitionSize size) {
    this.nodes = nodes;
    this.size = size;
    this.tags =
        sql.holes().stream().flatMap(hole -> hole.ref().stream()).collect(Collectors.toSet());
    this.bound =
        Binder.query(
            new TaggedSql(sql, path -> Optional.empty()).sql(), sql.grammar(), this::relation);
  }

  Bound bound() {
    return bound;
  }

  PartitionSize size() {
    return size;
  }

  Optional<Output> output(String name) {
    return bound.output().stream()
        .filter(column -> column.name().filter(name::equalsIgnoreCase).isPresent())
        .findFirst();
  }

  /** The source or model that a scan reads, if it is named by a tag. */
  Optional<Node> input(Op.Scan scan) {
    return scan.isTag() ? input(scan.relation().name()) : Optional.empty();
  }

  /** Whether it is a column by which its relation's rows are placed in time. */
  boolean isTime(InputColumn column) {
    return input(column.relation()).stream()
        .flatMap(CutQuery::times)
        .anyMatch(column.name()::equalsIgnoreCase);
  }

  /** The columns of a timed input that lie, in every row, within the partition that reads it. */
  List<String> clocks(Node input) {
    Timing timing = input.timing();
    if (input instanceof RejectsNode) {
      return List.of();
    }
    if (timing.calendar().filter(calendar -> calendar.size().tiles(size)).isEmpty()) {
      return List.of(timing.timeColumn());
    }
    // It is cut by ds. A history's first partition has earlier times, and old rows may have none.
    boolean keepsItsTimes =
        input instanceof ModelNode model
            && !model.recipe().isEntityHistory()
            && model.declared().get(ModelKeys.ON_CHANGE) != ModelKeys.OnChange.FORWARD;
    return keepsItsTimes ? times(input).toList() : List.of(TimeSql.DS);
  }

  private Relation relation(String name, boolean isTag) {
    List<Relation.Attribute> known =
        input(name).filter(unused -> isTag).stream()
            .flatMap(CutQuery::times)
            .map(time -> new Relation.Attribute(time, null))
            .toList();
    return new Relation(name, known, true);
  }

  private Optional<Node> input(String tag) {
    return Ref.parse(tag).filter(tags::contains).map(nodes);
  }

  private static Stream<String> times(Node input) {
    Timing timing = input.timing();
    if (!timing.isTimed()) {
      return Stream.empty();
    }
    boolean hasDs =
        timing.calendar().isPresent() && !timing.timeColumn().equalsIgnoreCase(TimeSql.DS);
    return hasDs ? Stream.of(timing.timeColumn(), TimeSql.DS) : Stream.of(timing.timeColumn());
  }
}
