package dev.grainline.project.internal;

import dev.grainline.check.Check;
import dev.grainline.check.Severity;
import dev.grainline.config.SqlSource;
import dev.grainline.diagnostic.Diagnostics;
import dev.grainline.diagnostic.Location;
import dev.grainline.internal.Parallel;
import dev.grainline.materialization.Edge;
import dev.grainline.materialization.ModelNode;
import dev.grainline.materialization.Node;
import dev.grainline.materialization.Timing;
import dev.grainline.model.ModelKeys;
import dev.grainline.model.Ref;
import dev.grainline.sql.internal.parse.Grammar;
import dev.grainline.sql.internal.parse.Parser;
import dev.grainline.template.Template;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/** Finds the views and tables that can change although no input has, and warns of the rest. */
public final class OutsideReads {
  /** A read, and the model in whose SQL it is. */
  private record Found(OutsideRead read, ModelNode model, Location at) {
    boolean isData() {
      return read.kind() == OutsideRead.Kind.DATA;
    }
  }

  private final Grammar grammar;
  private final Diagnostics diagnostics;
  private final Set<Ref> live = new HashSet<>();
  private final Set<Ref> views = new HashSet<>();
  private final Map<Ref, Set<String>> paths = new HashMap<>();

  /** For each view, a read that is made anew by whatever reads it. */
  private final Map<Ref, Found> evaluated = new HashMap<>();

  /** For each view and table, a read that changes its rows at no time that a run can find. */
  private final Map<Ref, Found> unplaced = new HashMap<>();

  private OutsideReads(Grammar grammar, Diagnostics diagnostics) {
    this.grammar = grammar;
    this.diagnostics = diagnostics;
  }

  /**
   * Looks at a project's models.
   *
   * @param nodes parents first
   */
  public static OutsideReads check(Collection<Node> nodes, String engine, Diagnostics diagnostics) {
    OutsideReads reads = new OutsideReads(Grammar.of(engine).orElse(Grammar.PLAINEST), diagnostics);
    List<ModelNode> models =
        nodes.stream().filter(ModelNode.class::isInstance).map(ModelNode.class::cast).toList();
    List<List<Found>> found = Parallel.map(models, reads::own);
    for (int i = 0; i < models.size(); i++) {
      reads.add(models.get(i), found.get(i));
    }
    return reads;
  }

  /** Whether every run takes a view or table to have changed. */
  public boolean isLive(Ref model) {
    return live.contains(model);
  }

  /** The files that a model's SQL names, and that of the views that it reads. */
  public Set<String> paths(Ref model) {
    return paths.getOrDefault(model, Set.of());
  }

  private void add(ModelNode model, List<Found> own) {
    List<Edge> edges =
        model.edges().stream().filter(edge -> edge.mode() != Edge.Mode.TESTED).toList();
    Set<String> named = new TreeSet<>();
    own.forEach(found -> named.addAll(found.read().paths()));
    edges.stream()
        .map(Edge::input)
        .filter(views::contains)
        .forEach(view -> named.addAll(paths(view)));
    paths.put(model.ref(), named);
    if (model.observed().isPresent()) {
      return;
    }
    Optional<Found> inViews = first(edges, evaluated);
    // The rows of an input that is compared are placed by that comparison.
    Optional<Found> inInputs =
        first(edges.stream().filter(edge -> edge.mode() != Edge.Mode.COMPARED).toList(), unplaced);
    if (model.calendar().isPresent()) {
      own.forEach(found -> warn(model, found));
      inViews.or(() -> inInputs).ifPresent(found -> warn(model, found));
      return;
    }
    Optional<Found> changing = own.stream().filter(Found::isData).findFirst();
    Optional<Found> each =
        own.stream().filter(found -> !found.isData()).findFirst().or(() -> inViews);
    if (model.timing().form() == Timing.Form.VIEW) {
      views.add(model.ref());
      each.ifPresent(found -> evaluated.put(model.ref(), found));
    } else {
      changing = changing.or(() -> each);
    }
    if (changing.isPresent()) {
      live.add(model.ref());
    }
    if (!model.timing().isTimed() || changing.isEmpty()) {
      changing.or(() -> inInputs).ifPresent(found -> unplaced.put(model.ref(), found));
    }
  }

  private static Optional<Found> first(List<Edge> edges, Map<Ref, Found> byInput) {
    return edges.stream()
        .flatMap(edge -> Optional.ofNullable(byInput.get(edge.input())).stream())
        .findFirst();
  }

  private List<Found> own(ModelNode model) {
    List<SqlSource> pieces = new ArrayList<>(model.templates().keySet());
    pieces.removeAll(model.declared().hooks());
    pieces.sort(Comparator.comparing(sql -> sql.at().line()));
    List<Found> found = new ArrayList<>();
    for (SqlSource sql : pieces) {
      String text = model.template(sql).render(Template.Hole::toString);
      boolean isQuery = model.declared().find(ModelKeys.SQL).equals(Optional.of(sql));
      new OutsideReadFinder(grammar)
          .in(isQuery ? Parser.query(text, grammar) : Parser.expression(text, grammar))
          .forEach(read -> found.add(new Found(read, model, sql.at())));
    }
    // A test that quarantines decides rows.
    for (Check check : model.checks()) {
      if (check.severity() == Severity.QUARANTINE) {
        for (Template sql : check.templates()) {
          new OutsideReadFinder(grammar)
              .in(Parser.expression(sql.render(Template.Hole::toString), grammar))
              .forEach(read -> found.add(new Found(read, model, check.at())));
        }
      }
    }
    return found;
  }

  private void warn(ModelNode model, Found found) {
    String through =
        found.model().ref().equals(model.ref()) ? "" : ", through " + found.model().name();
    String what =
        switch (found.read().kind()) {
          case CLOCK -> "the clock (" + found.read().name() + ")";
          case CHANCE -> found.read().name() + ", which differs each time";
          case DATA -> found.read().name() + ", whose changes no run sees";
        };
    diagnostics.warning(
        through.isEmpty() ? found.at() : model.declared().origin(),
        "%s reads %s%s: each partition keeps what it got when it was built"
            .formatted(model.name(), what, through),
        switch (found.read().kind()) {
          case CLOCK -> "use {{ds}} or {{next_ds}}, the partition's own start and end";
          case CHANCE -> "compute it from the row and {{ds}}, so that a rebuild gives the same";
          case DATA ->
              "declare it as a source, and read {{source.NAME}}: it is then cut to the partition at {{ds}}, and its changes restate";
        });
  }
}
