package dev.grainline.project;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.grainline.additivity.Profile;
import dev.grainline.config.Key;
import dev.grainline.config.Named;
import dev.grainline.config.Settings;
import dev.grainline.config.SqlSource;
import dev.grainline.diagnostic.Diagnostics;
import dev.grainline.diagnostic.Location;
import dev.grainline.diagnostic.Suggestions;
import dev.grainline.graph.Graph;
import dev.grainline.graph.Vertex;
import dev.grainline.internal.Parallel;
import dev.grainline.materialization.Definition;
import dev.grainline.materialization.Edge;
import dev.grainline.materialization.Inference;
import dev.grainline.materialization.Materialization;
import dev.grainline.materialization.ModelNode;
import dev.grainline.materialization.Node;
import dev.grainline.materialization.Recipe;
import dev.grainline.materialization.RejectsNode;
import dev.grainline.materialization.SourceNode;
import dev.grainline.materialization.Timing;
import dev.grainline.model.Declared;
import dev.grainline.model.Keys;
import dev.grainline.model.Model;
import dev.grainline.model.ModelKeys;
import dev.grainline.model.Ref;
import dev.grainline.model.Reference;
import dev.grainline.model.Source;
import dev.grainline.model.SourceKeys;
import dev.grainline.template.Template;
import dev.grainline.template.Templates;
import dev.grainline.template.internal.RelationColumns;
import dev.grainline.time.Interval;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Resolves what models refer to, and has each kind check its models, parents first. */
final class Linker {
  private final Declarations declarations;
  private final ModelTemplates templates;
  private final Settings project;
  private final Diagnostics diagnostics;
  private final Map<Ref, Node> nodes = new LinkedHashMap<>();
  private final Map<Ref, Map<SqlSource, Template>> expanded = new HashMap<>();
  private final Map<Ref, List<Reference>> references = new HashMap<>();
  private final Set<Ref> unresolved = new HashSet<>();

  /**
   * The models whose SQL asks for the columns of relations, and so is expanded once those are
   * linked.
   */
  private final Set<Ref> waiting = new HashSet<>();

  private final Set<Ref> known = new HashSet<>();
  private final Set<Ref> disabled = new HashSet<>();
  private final Graph graph;

  /**
   * The rest of a project, when only some of its files are read again.
   *
   * @param nodes those that were linked before, parents first
   */
  record Earlier(Graph graph, Map<Ref, Node> nodes, Set<Ref> disabled) {
    static final Earlier NOTHING = new Earlier(new Graph(List.of()), Map.of(), Set.of());
  }

  Linker(
      Declarations declarations,
      ModelTemplates templates,
      Settings project,
      Diagnostics diagnostics) {
    this(declarations, Earlier.NOTHING, templates, project, diagnostics);
  }

  Linker(
      Declarations declarations,
      Earlier earlier,
      ModelTemplates templates,
      Settings project,
      Diagnostics diagnostics) {
    this.declarations = declarations;
    this.templates = templates;
    this.project = project;
    this.diagnostics = diagnostics;
    Set<Ref> own = declarations.all().keySet();
    List<Vertex> others =
        earlier.graph().vertices().stream()
            .filter(
                each -> !own.contains(each.ref()) && !declarations.disabled().contains(each.ref()))
            .toList();
    others.forEach(each -> known.add(each.ref()));
    nodes.putAll(earlier.nodes());
    nodes.keySet().retainAll(known);
    known.addAll(own);
    disabled.addAll(earlier.disabled());
    disabled.addAll(declarations.disabled());
    List<Vertex> vertices =
        Parallel.map(List.copyOf(declarations.all().values()), this::expandFirst).stream()
            .map(this::vertex)
            .toList();
    List<Vertex> before = earlier.graph().vertices();
    this.graph =
        before.size() == known.size() && before.containsAll(vertices)
            ? earlier.graph()
            : new Graph(Stream.concat(vertices.stream(), others.stream()).toList());
    graph.cycles().forEach(this::reportCycle);
  }

  /** Fills {@link #nodes}. Those that are equally far from the sources are linked side by side. */
  void link() {
    for (List<Ref> refs : graph.layers(declarations.all().keySet())) {
      List<Declared> layer = new ArrayList<>();
      for (Ref ref : refs) {
        Declared declared = requireNonNull(declarations.all().get(ref));
        if (!declarations.isBroken(ref)
            && !unresolved.contains(ref)
            && nodes.keySet().containsAll(graph.parents(ref))
            && expandIfWaiting(declared)) {
          layer.add(declared);
        }
      }
      for (Linked linked : Parallel.map(layer, this::link)) {
        linked.found().all().forEach(diagnostics::add);
        linked.node().ifPresent(node -> nodes.put(node.ref(), node));
      }
    }
    for (Ref ref : graph.order()) {
      if (declarations.all().containsKey(ref)) {
        Optional.ofNullable(nodes.remove(ref)).ifPresent(node -> nodes.put(ref, node));
      }
    }
  }

  /** A source or a model, unless a mistake was found in it. */
  private record Linked(Optional<Node> node, Diagnostics found) {}

  Graph graph() {
    return graph;
  }

  /** Those with no mistake in them or upstream, parents first, as yet with no tests. */
  Map<Ref, Node> nodes() {
    return nodes;
  }

  /** Whether the name is known; if not, that is reported. */
  boolean resolves(Reference reference) {
    return resolves(reference, diagnostics);
  }

  private boolean resolves(Reference reference, Diagnostics found) {
    Ref ref = RejectsNode.owner(reference.ref());
    if (known.contains(ref)) {
      return true;
    }
    Ref other = new Ref(!ref.isSource(), ref.name());
    String noun = ref.isSource() ? "source" : "model";
    if (disabled.contains(ref)) {
      found.error(
          reference.at(),
          "the model \"" + ref.name() + "\" is not enabled",
          "enable it, or disable what reads it");
    } else {
      List<String> names =
          known.stream().filter(each -> each.isSource() == ref.isSource()).map(Ref::name).toList();
      found.error(
          reference.at(),
          "there is no " + noun + " \"" + ref.name() + "\"",
          known.contains(other)
              ? "did you mean " + other + "?"
              : Suggestions.fix(ref.name(), names));
    }
    return false;
  }

  static List<Reference> references(Template template) {
    return template.holes().stream()
        .flatMap(hole -> hole.ref().map(ref -> new Reference(ref, hole.at())).stream())
        .toList();
  }

  /** A definition's SQL, expanded before any columns are known, and what it reads. */
  private record Expanded(
      Declared declared,
      Map<SqlSource, Template> own,
      List<Reference> read,
      boolean asksForColumns,
      Diagnostics found) {}

  /** It changes nothing that is shared, so any thread may call it. */
  private Expanded expandFirst(Declared declared) {
    Map<SqlSource, Template> own = new HashMap<>();
    List<Reference> read = new ArrayList<>();
    List<Ref> asked = new ArrayList<>();
    Diagnostics found = new Diagnostics();
    if (declared instanceof Model model) {
      RelationColumns standIn =
          relation -> {
            asked.add(relation);
            return Optional.of(
                List.of(new RelationColumns.Listed("column", Optional.empty(), Optional.empty())));
          };
      expand(model, templates.of(model.settings()).with(standIn), own, read, found);
      asked.forEach(relation -> read.add(new Reference(relation, model.origin())));
    }
    return new Expanded(declared, own, read, !asked.isEmpty(), found);
  }

  private Vertex vertex(Expanded first) {
    int errors = diagnostics.errorCount();
    Declared declared = first.declared();
    if (first.asksForColumns()) {
      waiting.add(declared.ref());
    } else {
      first.found().all().forEach(diagnostics::add);
    }
    List<Reference> read = first.read().stream().filter(this::resolves).toList();
    if (diagnostics.errorCount() > errors) {
      unresolved.add(declared.ref());
    }
    expanded.put(declared.ref(), first.own());
    references.put(declared.ref(), read);
    Settings settings = declared.settings();
    return new Vertex(
        declared.ref(),
        declared.path(),
        settings.get(Keys.TAGS),
        settings.find(Keys.OWNER),
        read.stream().map(reference -> RejectsNode.owner(reference.ref())).distinct().toList(),
        declared instanceof Model model ? model.get(ModelKeys.MATERIALIZATION) : "");
  }

  private void expand(
      Model model,
      Templates compiler,
      Map<SqlSource, Template> own,
      List<Reference> read,
      Diagnostics found) {
    collect(
        model.settings(),
        sql -> {
          Template template = compiler.compile(sql, found);
          own.put(sql, template);
          read.addAll(references(template));
        },
        read,
        found);
    for (SqlSource statement : model.hooks()) {
      Template template = compiler.compile(statement, found);
      own.put(statement, template);
      checkStatement(
          template,
          model.get(ModelKeys.BEFORE_BUILD).contains(statement)
              ? ModelKeys.BEFORE_BUILD
              : ModelKeys.AFTER_PUBLISH,
          found);
    }
  }

  private void checkStatement(Template template, Key<?> key, Diagnostics found) {
    references(template).forEach(reference -> resolves(reference, found));
    template.holes().stream()
        .filter(
            hole ->
                hole.kind() != Template.Kind.THIS
                    && hole.kind() != Template.Kind.REF
                    && hole.kind() != Template.Kind.SOURCE)
        .forEach(
            hole ->
                found.error(
                    hole.at(),
                    hole + " has no meaning in " + key.name(),
                    "it runs once for a run, with {{this}} as the table"));
  }

  /** Finds the SQL and the references anywhere in a model's definition. */
  private void collect(
      Object value, Consumer<SqlSource> own, List<Reference> read, Diagnostics found) {
    if (value instanceof Settings settings) {
      for (Settings.Setting setting : settings.written()) {
        if (setting.key().isDefinition()) {
          collect(setting.value(), own, read, found);
        }
      }
      settings
          .get(ModelKeys.JOIN)
          .forEach(join -> Reference.read(join.key(), found).ifPresent(read::add));
    } else if (value instanceof List<?> list) {
      list.forEach(item -> collect(item, own, read, found));
    } else if (value instanceof Named<?> named) {
      collect(named.value(), own, read, found);
    } else if (value instanceof Reference reference) {
      read.add(reference);
    } else if (value instanceof SqlSource sql) {
      own.accept(sql);
    }
  }

  private void reportCycle(List<Ref> cycle) {
    Ref first = cycle.stream().filter(references::containsKey).findFirst().orElse(null);
    if (first == null) {
      return;
    }
    Location at =
        requireNonNull(references.get(first)).stream()
            .filter(reference -> cycle.contains(RejectsNode.owner(reference.ref())))
            .findFirst()
            .orElseThrow()
            .at();
    diagnostics.error(
        at,
        "these models form a cycle: " + cycle.stream().map(Ref::name).collect(joining(" -> ")),
        cycle.size() == 2
            ? "an incremental model reads its own past as {{previous}}"
            : "remove one of the references");
  }

  /** Gives whether its SQL has no mistake, now that the columns that it asks for are known. */
  private boolean expandIfWaiting(Declared declared) {
    int errors = diagnostics.errorCount();
    if (declared instanceof Model model && waiting.contains(model.ref())) {
      List<Reference> read = new ArrayList<>();
      expand(
          model,
          templates.of(model.settings()),
          requireNonNull(expanded.get(model.ref())),
          read,
          diagnostics);
      read.stream()
          .filter(each -> !graph.parents(model.ref()).contains(RejectsNode.owner(each.ref())))
          .forEach(
              each ->
                  diagnostics.error(
                      each.at(),
                      "which relations a model reads cannot depend on columns",
                      "read " + each + " outside the loop too"));
    }
    return diagnostics.errorCount() == errors;
  }

  /** It changes nothing that is shared, so any thread may call it. */
  private Linked link(Declared declared) {
    ZoneId zone = project.get(ProjectKeys.TIME_ZONE);
    LocalDateTime start = project.get(ProjectKeys.START).start();
    Diagnostics found = diagnostics.apart();
    if (declared instanceof Source source) {
      Optional<String> time = SourceKeys.time(source);
      Timing timing =
          new Timing(
              Timing.Form.SOURCE,
              time,
              Optional.empty(),
              Interval.from(start),
              zone,
              time.isPresent());
      return new Linked(Optional.of(new SourceNode(source, timing, List.of(), List.of())), found);
    }
    Model model = (Model) declared;
    Map<SqlSource, Template> own = requireNonNull(expanded.get(model.ref()));
    Definition definition =
        new Definition(
            model,
            own,
            templates.of(model.settings()),
            ref -> Project.find(nodes, ref),
            zone,
            start,
            found);
    Materialization kind = declarations.kind(model.ref());
    Recipe recipe = kind.prepare(definition);
    Set<Edge> edges = new LinkedHashSet<>(recipe.edges());
    for (Named<Settings> column : model.columns()) {
      column
          .value()
          .find(ModelKeys.EXPR)
          .ifPresent(sql -> edges.addAll(definition.checkExpression(sql, recipe.timing())));
    }
    Profile profile =
        found.errorCount() == 0 ? Inference.of(definition, kind, recipe) : Profile.UNKNOWN;
    return new Linked(
        found.errorCount() > 0
            ? Optional.empty()
            : Optional.of(
                new ModelNode(
                    model, kind, recipe, profile, own, List.copyOf(edges), List.of(), List.of())),
        found);
  }

  /** Every reference in a definition, for checks that need all models to be known. */
  Stream<Reference> allReferences() {
    return references.values().stream().flatMap(List::stream);
  }
}
