package dev.grainline.lineage.internal;

import dev.grainline.aggregate.Aggregate;
import dev.grainline.aggregate.AggregateKeys;
import dev.grainline.config.Named;
import dev.grainline.config.Settings;
import dev.grainline.config.SqlSource;
import dev.grainline.ledger.States;
import dev.grainline.materialization.ModelNode;
import dev.grainline.materialization.Node;
import dev.grainline.materialization.RejectsNode;
import dev.grainline.materialization.internal.columns.ColumnRef;
import dev.grainline.materialization.internal.columns.ModelTrace;
import dev.grainline.materialization.internal.columns.TracedColumn;
import dev.grainline.model.EntityKeys;
import dev.grainline.model.Model;
import dev.grainline.model.ModelKeys;
import dev.grainline.model.Ref;
import dev.grainline.plan.Edit;
import dev.grainline.project.Project;
import dev.grainline.project.internal.ProjectColumns;
import dev.grainline.sql.Column;
import dev.grainline.sql.internal.parse.Grammar;
import dev.grainline.sql.internal.parse.Lexer;
import dev.grainline.sql.internal.parse.Token;
import dev.grainline.template.Template;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Follows one entity's key from the columns that declare it, down through the models. */
public final class KeyColumns {
  private static final String STATE = "__state";
  private static final Set<String> PICKING = Set.of("min", "max", "first", "last");

  /** What a key in a column says of the row. */
  public enum Role {
    /** The row is the entity's, and goes with it. */
    OWNER,
    /** The row is another's, and only names the entity. */
    MENTION,
    /** The column is a set of keys. */
    MEMBER
  }

  private final String entity;
  private final Function<Node, Optional<List<Column>>> stored;
  private final ProjectColumns traced;
  private final Map<Ref, Map<String, Role>> byNode = new HashMap<>();

  /** Traces the entity; {@code stored} gives the columns of what has been built or imported. */
  public KeyColumns(
      Project project,
      States states,
      String entity,
      Function<Node, Optional<List<Column>>> stored) {
    this.entity = entity;
    this.stored = stored;
    this.traced = project.columns().over(stored);
    for (Ref ref : project.graph().order()) {
      Node node = project.node(ref);
      Map<String, Role> roles = node instanceof ModelNode model ? inherited(model) : roles();
      declare(EntityKeys.declared(node.declared()), roles);
      if (!roles.isEmpty()) {
        stored.apply(node).ifPresent(columns -> fit(node, roles, columns, states));
      }
      byNode.put(ref, roles);
    }
  }

  /** The columns that hold the key, by name. The rejects of a model have the model's. */
  public Map<String, Role> of(Ref ref) {
    return byNode.getOrDefault(ref.isSource() ? ref : RejectsNode.owner(ref), Map.of());
  }

  /** Those of what an entity history records of its input. */
  public Map<String, Role> observed(ModelNode model) {
    Settings settings = model.declared().settings();
    Map<String, Role> roles = settings.has(ModelKeys.FROM) ? joined(settings) : throughSql(model);
    if (settings.has(ModelKeys.FROM)) {
      // A joined key that the history is kept by makes the observed row that entity's.
      for (String key : model.declared().grain()) {
        roles.computeIfPresent(key, (name, role) -> Role.OWNER);
      }
    }
    declare(EntityKeys.beforeSelect(model.declared()), roles);
    return roles;
  }

  /**
   * Adds the names that the key is stored under, and takes out those that the node does not have. A
   * name that an edit gives it stays, since readers may be edited to match.
   */
  private static void fit(Node node, Map<String, Role> roles, List<Column> columns, States states) {
    Map.copyOf(roles)
        .forEach(
            (name, role) ->
                FormerNames.of(node, name, columns, states)
                    .forEach(old -> roles.putIfAbsent(old, role)));
    if (node instanceof ModelNode model) {
      List<String> named = new ArrayList<>();
      if (Edit.of(model, states) != Edit.NONE) {
        named.addAll(EntityKeys.declared(model.declared()).keySet());
        model
            .declared()
            .find(ModelKeys.SELECT)
            .ifPresent(items -> items.forEach(item -> named.add(item.name())));
      }
      roles
          .keySet()
          .removeIf(name -> Column.find(columns, name).isEmpty() && !named.contains(name));
    }
  }

  private void declare(Map<String, String> entities, Map<String, Role> roles) {
    entities.forEach(
        (column, declared) -> {
          if (declared.equals(entity)) {
            roles.put(column, Role.OWNER);
          } else {
            roles.remove(column);
          }
        });
  }

  private Map<String, Role> inherited(ModelNode model) {
    Model declared = model.declared();
    Map<String, Role> input = declared.settings().has(ModelKeys.SQL) ? throughSql(model) : roles();
    shapings(declared).forEach(settings -> input.putAll(selected(settings)));
    Map<String, Role> output = roles();
    output.putAll(input);
    for (Named<Settings> column : declared.columns()) {
      Settings settings = column.value();
      settings
          .find(ModelKeys.EXPR)
          .flatMap(EntityKeys::copied)
          .map(output::get)
          .ifPresent(role -> output.put(column.name(), role));
      for (Settings.Setting setting : settings.written()) {
        if (setting.value() instanceof Aggregate aggregate) {
          output.remove(column.name());
          output.remove(column.name() + STATE);
          aggregated(
              column,
              aggregate.name(),
              settings.has(ModelKeys.FROM) ? joined(settings) : input,
              output);
        }
      }
    }
    if (model.recipe().isEntityHistory()) {
      for (String column : input.keySet()) {
        output.putIfAbsent(column + "_before", Role.MENTION);
        output.putIfAbsent(column + "_original", Role.MENTION);
      }
    }
    declared.grain().forEach(key -> output.computeIfPresent(key, (name, role) -> Role.OWNER));
    return output;
  }

  /** A count or a sum of keys is no key, though what it stores may be. */
  private static void aggregated(
      Named<Settings> column, String kind, Map<String, Role> input, Map<String, Role> output) {
    Optional<String> of =
        column.value().get(AggregateKeys.OF).stream().findFirst().flatMap(EntityKeys::copied);
    if (of.isEmpty()) {
      return;
    }
    if (kind.equals("combine")) {
      for (String suffix : List.of("", STATE)) {
        Optional.ofNullable(input.get(of.get() + suffix))
            .ifPresent(role -> output.put(column.name() + suffix, role));
      }
    } else if (input.containsKey(of.get())) {
      boolean isSketch =
          column.value().find(AggregateKeys.STORE).equals(Optional.of(AggregateKeys.Store.SKETCH));
      if (PICKING.contains(kind)) {
        output.put(column.name(), Role.MENTION);
      } else if (kind.equals("set")) {
        output.put(column.name(), Role.MEMBER);
        output.put(column.name() + STATE, Role.MEMBER);
      } else if (kind.equals("count_distinct") && !isSketch) {
        output.put(column.name() + STATE, Role.MEMBER);
      }
    }
  }

  /** The sections that shape an input: the model's own, or its branches. */
  private static List<Settings> shapings(Model model) {
    List<Settings> sections = new ArrayList<>(List.of(model.settings()));
    for (Settings.Setting setting : model.settings().written()) {
      if (setting.value() instanceof List<?> items && !items.equals(model.columns())) {
        for (Object item : items) {
          if (item instanceof Named<?> named && named.value() instanceof Settings section) {
            sections.add(section);
          }
        }
      }
    }
    return sections.stream().filter(section -> section.has(ModelKeys.FROM)).toList();
  }

  private Map<String, Role> selected(Settings shaping) {
    Map<String, Role> joined = joined(shaping);
    Optional<List<Named<SqlSource>>> select = shaping.find(ModelKeys.SELECT);
    if (select.isEmpty()) {
      return joined;
    }
    Map<String, Role> roles = roles();
    for (Named<SqlSource> item : select.get()) {
      EntityKeys.copied(item.value())
          .map(joined::get)
          .ifPresent(role -> roles.put(item.name(), role));
    }
    return roles;
  }

  /** A left join keeps its row when the other side's goes. */
  private Map<String, Role> joined(Settings shaping) {
    Map<String, Role> roles = roles();
    roles.putAll(of(shaping.get(ModelKeys.FROM).ref()));
    for (Named<Settings> join : shaping.get(ModelKeys.JOIN)) {
      Map<String, Role> other = of(Ref.parse(join.name()).orElseThrow());
      List<String> matched = join.value().get(ModelKeys.USING).stream().map(Named::value).toList();
      Optional<List<Named<String>>> listed = join.value().find(ModelKeys.JOINED_COLUMNS);
      other.forEach(
          (column, role) -> {
            Stream<String> added =
                listed
                    .map(
                        pairs ->
                            pairs.stream()
                                .filter(pair -> pair.value().equalsIgnoreCase(column))
                                .map(Named::name))
                    .orElse(
                        Stream.of(column)
                            .filter(name -> matched.stream().noneMatch(name::equalsIgnoreCase)));
            added.forEach(
                name -> roles.putIfAbsent(name, role == Role.OWNER ? Role.MENTION : role));
          });
    }
    return roles;
  }

  /**
   * Hand-written SQL passes a key on in each column that is a copy of one. It also does so under
   * the key's own name, as through a union, unless that name may mean something else: the query
   * gives it to an expression, or another input has it too.
   */
  private Map<String, Role> throughSql(ModelNode model) {
    List<Node> inputs =
        model.recipe().inputs().stream().flatMap(input -> input.nodes().stream()).toList();
    Map<String, Role> roles = roles();
    for (Node input : inputs) {
      of(input.ref())
          .forEach((name, role) -> roles.merge(name, role, (a, b) -> a == b ? a : Role.MENTION));
    }
    if (roles.isEmpty()) {
      return roles;
    }
    Template sql = model.template(model.declared().get(ModelKeys.SQL));
    List<String> aliases = aliases(sql);
    roles
        .keySet()
        .removeIf(
            name ->
                aliases.stream().anyMatch(name::equalsIgnoreCase)
                    || inputs.stream().anyMatch(input -> hasNamesake(input, name)));
    for (TracedColumn column : ModelTrace.query(model, sql, traced).columns()) {
      ColumnRef copied = column.copyOf().orElse(null);
      Role role = copied == null ? null : of(copied.relation()).get(copied.name());
      if (role != null) {
        // Beside other rows it may be any party to this one, which then stays.
        boolean isJoined = sql.holes().stream().filter(hole -> hole.ref().isPresent()).count() > 1;
        roles.putIfAbsent(column.name(), role == Role.OWNER && isJoined ? Role.MENTION : role);
      } else if (copied != null) {
        roles.remove(column.name());
      }
    }
    return roles;
  }

  /** The names that follow AS, which can be told of SQL that is not understood too. */
  private List<String> aliases(Template sql) {
    List<Token> tokens =
        Lexer.tokens(
            sql.render(Template.Hole::toString),
            Grammar.of(traced.dialect().name()).orElse(Grammar.WIDEST));
    return IntStream.range(1, tokens.size())
        .filter(i -> tokens.get(i - 1).is("as"))
        .mapToObj(i -> tokens.get(i).text())
        .toList();
  }

  private boolean hasNamesake(Node node, String name) {
    return !of(node.ref()).containsKey(name)
        && stored.apply(node).flatMap(columns -> Column.find(columns, name)).isPresent();
  }

  private static Map<String, Role> roles() {
    return new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
  }
}
