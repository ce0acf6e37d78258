package dev.grainline.template;

import dev.grainline.config.Named;
import dev.grainline.config.SqlSource;
import dev.grainline.config.Text;
import dev.grainline.config.TextFile;
import dev.grainline.diagnostic.Diagnostics;
import dev.grainline.diagnostic.Location;
import dev.grainline.diagnostic.Suggestions;
import dev.grainline.internal.Internal;
import dev.grainline.sql.Value;
import dev.grainline.sql.internal.parse.Grammar;
import dev.grainline.template.internal.RelationColumns;
import dev.grainline.template.internal.Vars;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;

/** Expands the SQL of one project, for one engine. It may be shared between threads. */
public final class Templates {
  private final Map<String, TextFile> files;
  private final Map<String, Macro> macros;
  private final Map<String, String> packagesByPath;
  private final RelationColumns columns;
  private final TagResolver names;
  private final String engine;
  private final Grammar grammar;

  /**
   * Prepares the names that templates may use.
   *
   * @param macros the macros' files by name, such as {@code cents} or {@code package/name}
   * @param engine the engine whose branches are taken
   * @param allEngines every name that a branch may have
   */
  public Templates(
      Map<String, TextFile> macros,
      Map<String, Value> vars,
      String engine,
      List<String> allEngines) {
    this(macros, new Vars(Map.copyOf(vars), Map.of()), engine, allEngines, Map.of());
  }

  /** The same, with the fields of {@code target}. */
  @Internal
  public Templates(
      Map<String, TextFile> macros,
      Vars vars,
      String engine,
      List<String> allEngines,
      Map<String, Value> target) {
    this.files = Map.copyOf(macros);
    this.macros = new ConcurrentHashMap<>();
    this.packagesByPath = new HashMap<>();
    this.columns = RelationColumns.UNKNOWN;
    macros.forEach(
        (name, file) -> {
          if (name.contains("/")) {
            packagesByPath.put(file.path(), name.substring(0, name.indexOf('/') + 1));
          }
        });
    this.names = new TagResolver(vars, engine, allEngines, target);
    this.engine = engine;
    this.grammar = Template.grammarOf(engine);
  }

  private Templates(Templates other, TagResolver names, RelationColumns columns) {
    this.files = other.files;
    this.macros = other.macros;
    this.packagesByPath = other.packagesByPath;
    this.engine = other.engine;
    this.grammar = other.grammar;
    this.names = names;
    this.columns = columns;
  }

  /** The same macros, with other vars. */
  @Internal
  public Templates with(Vars vars) {
    return new Templates(this, names.with(vars), columns);
  }

  /** The same macros and vars, for templates that may ask for the columns of relations. */
  @Internal
  public Templates with(RelationColumns known) {
    return new Templates(this, names, known);
  }

  RelationColumns columns() {
    return columns;
  }

  String engine() {
    return engine;
  }

  /**
   * Whether the name is a built-in macro's. A package of the same name takes the place of them all.
   */
  boolean isStandard(String name) {
    return name.startsWith(StandardMacros.PACKAGE)
        && !packagesByPath.containsValue(StandardMacros.PACKAGE);
  }

  /** Expands all but the holes. After a mistake, the result is as much as could be understood. */
  public Template compile(SqlSource source, Diagnostics diagnostics) {
    String sql = source.text().value();
    Location at = source.at();
    if (!sql.contains("{{") && !sql.contains("{%") && !sql.contains("{#")) {
      return new Template(List.of(new Template.Code(sql, at)), at, engine);
    }
    return new Expansion(this, names, at, diagnostics)
        .of(TemplateParser.parse(source.text(), grammar, diagnostics))
        .on(engine);
  }

  /** Expands a macro that YAML calls. An argument that is text may hold tags, as in any call. */
  public Template macro(Text name, List<Named<Value>> args, Diagnostics diagnostics) {
    List<TemplateNode.Passed<Scope.Binding>> arguments = new ArrayList<>();
    for (Named<Value> argument : args) {
      Value value = argument.value();
      Text key = argument.key();
      List<TemplateNode> text =
          value instanceof Value.Chars
              ? TemplateParser.parse(
                  new Text(value.raw(), key.file(), key.from(), key.to()), grammar, diagnostics)
              : List.of(new TemplateNode.Plain(value.raw(), key.at()));
      Optional<Value> data = value instanceof Value.Chars ? Optional.empty() : Optional.of(value);
      arguments.add(
          new TemplateNode.Passed<>(
              key.value(), new Scope.Argument(text, Scope.TOP, data), key.at()));
    }
    return new Expansion(this, names, name.at(), diagnostics)
        .ofCall(name.value(), arguments)
        .on(engine);
  }

  /**
   * The macro of this name, or nothing after reporting that it is missing or malformed. A package's
   * macros see only each other.
   */
  Optional<Macro> find(String written, Location at, Diagnostics diagnostics) {
    String home = packagesByPath.getOrDefault(at.file(), "");
    String name = written.startsWith(home) ? written : home + written;
    TextFile file = files.get(name);
    if (file == null) {
      diagnostics.error(
          at,
          "unknown macro \"" + name + "\"",
          Suggestions.nearest(name, files.keySet()).isPresent()
              ? Suggestions.fix(name, files.keySet())
              : name.contains("/")
                  ? "a package has only the macros and tests in its own folder"
                  : "write it in macros/" + name + ".sql");
      return Optional.empty();
    }
    Macro macro = macros.computeIfAbsent(name, unused -> Macro.parse(file, grammar));
    macro.mistakes().forEach(diagnostics::add);
    return Optional.of(macro).filter(parsed -> parsed.mistakes().isEmpty());
  }

  /** The names that macros are called by. */
  @Internal
  public Set<String> macroNames() {
    return new TreeSet<>(files.keySet());
  }
}
