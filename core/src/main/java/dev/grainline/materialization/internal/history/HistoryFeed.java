package dev.grainline.materialization.internal.history;

import dev.grainline.config.Key;
import dev.grainline.config.Shapes;
import dev.grainline.config.SqlSource;
import dev.grainline.engine.Layout;
import dev.grainline.ingest.internal.Stamps;
import dev.grainline.materialization.Definition;
import dev.grainline.materialization.Edge;
import dev.grainline.materialization.Input;
import dev.grainline.materialization.Node;
import dev.grainline.materialization.SourceNode;
import dev.grainline.materialization.Timing;
import dev.grainline.model.Model;
import dev.grainline.model.ModelKeys;
import dev.grainline.model.Ref;
import dev.grainline.model.SourceKeys;
import dev.grainline.sql.Column;
import dev.grainline.sql.SqlText;
import dev.grainline.template.Template;
import dev.grainline.time.Span;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** The keys of an entity history, and how they read its input. */
public record HistoryFeed(
    Model model,
    Input input,
    Timing timing,
    List<Edge> edges,
    Optional<Template> deletedWhen,
    List<String> stamps) {
  /** What an input row says. */
  public enum Kind {
    FULL,
    CHANGES
  }

  public static final Key<Kind> FEED =
      Key.of(
          "feed",
          Shapes.described(
              Kind.class,
              kind ->
                  switch (kind) {
                    case FULL ->
                        "The rows of one time are a complete extract, so a key that is missing was deleted.";
                    case CHANGES ->
                        "Each row is a change of its key, and deleted_when marks the deletions.";
                  }),
          "full: the rows of one time are a complete extract. changes: each row is a change. Required with a timed input.");
  static final Key<SqlSource> DELETED_WHEN =
      Key.of(
          "deleted_when", Shapes.SQL, "In a feed of changes, marks the rows that are deletions.");
  static final Key<List<String>> ORDER_BY =
      Key.of(
              "order_by",
              Shapes.NAMES,
              "Says which of two rows with the same key and time is later.")
          .orElse(List.of());
  static final Key<List<String>> TRACK =
      Key.of(
          "track",
          Shapes.NAMES,
          "The columns that count as a change; [] tracks presence alone. Default: all outside the grain.");

  /** The keys of a history that is stored in partitions, or else as versions. */
  static List<Key<?>> keys(Timing.Form form) {
    List<Key<?>> keys =
        ModelKeys.partitioned(
            ModelKeys.GRAIN.required(), FEED, DELETED_WHEN, ORDER_BY, TRACK, EmptyExtracts.KEY);
    return keys.stream()
        .filter(key -> form == Timing.Form.PARTITIONED || !key.equals(ModelKeys.RETENTION))
        .toList();
  }

  static HistoryFeed of(Definition definition, Timing.Form form, Optional<String> time) {
    Model model = definition.model();
    Input input = Input.of(definition);
    Timing timing = definition.advancing(form, time, List.of(input));
    Optional<Kind> kind = model.find(FEED);
    if (model.grain().isEmpty()) {
      definition.error(
          ModelKeys.GRAIN,
          definition.noun() + " needs a key",
          "name the columns that identify an entity");
    }
    if (input.isTimed() && kind.isEmpty()) {
      definition.error(
          ModelKeys.MATERIALIZATION,
          definition.noun() + " with a timed input needs \"feed\"",
          "add feed: full if the rows of one time are a complete extract, or feed: changes if each row is a change");
    } else if (!input.isTimed() && kind.equals(Optional.of(Kind.CHANGES))) {
      definition.error(
          FEED,
          "a feed of changes needs the time of each change",
          "add time: COLUMN, or remove feed to observe the input on each run");
    } else if (model.settings().has(DELETED_WHEN) && !kind.equals(Optional.of(Kind.CHANGES))) {
      definition.error(
          DELETED_WHEN,
          "deleted_when is for feed: changes",
          "in a full extract, leave deleted rows out with where");
    }
    EmptyExtracts.check(definition, input, kind.orElse(Kind.FULL) == Kind.FULL);
    List<Edge> edges = new ArrayList<>();
    if (input.isTimed()) {
      input
          .edges(timing, Span.ZERO)
          .forEach(edge -> edges.add(edge.openingAt(timing.extent().start())));
    } else {
      // Nothing in an observed input may depend on a partition, as in a table.
      input
          .edges(definition.whole(Timing.Form.TABLE, Optional.empty(), List.of(input)), Span.ZERO)
          .forEach(edge -> edges.add(Edge.of(edge.input(), Edge.Mode.OBSERVED)));
    }
    model
        .find(DELETED_WHEN)
        .ifPresent(sql -> edges.addAll(definition.checkExpression(sql, timing)));
    TakenOver.edge(definition).ifPresent(edges::add);
    return new HistoryFeed(
        model,
        input,
        timing,
        edges,
        model.find(DELETED_WHEN).map(definition::template),
        stamps(definition, edges));
  }

  /** The names of the stamps of any source upstream, which say nothing of an entity. */
  private static List<String> stamps(Definition definition, List<Edge> edges) {
    Deque<Edge> open = new ArrayDeque<>(edges);
    Set<Ref> seen = new HashSet<>(Set.of(definition.model().ref()));
    while (!open.isEmpty()) {
      Ref input = open.remove().input();
      if (seen.add(input)) {
        Node node = definition.node(input);
        if (node instanceof SourceNode source && SourceKeys.isStamped(source.declared())) {
          return Column.names(Stamps.of(source.declared()));
        }
        open.addAll(node.edges());
      }
    }
    return List.of();
  }

  boolean isFull() {
    return model.find(FEED).orElse(Kind.FULL) == Kind.FULL;
  }

  List<Layout.Order> order() {
    return model.get(ORDER_BY).stream().map(Layout.Order::parse).toList();
  }

  /** The input's columns that steer the history, and are not part of it. */
  Set<String> steering() {
    Set<String> names = new HashSet<>();
    order().forEach(order -> names.add(order.column()));
    deletedWhen.ifPresent(sql -> names.addAll(SqlText.names(sql.render(hole -> "NULL"))));
    return names;
  }
}
