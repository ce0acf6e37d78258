package dev.grainline.dbt.internal.jinja;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import dev.grainline.config.Named;
import dev.grainline.config.Text;
import dev.grainline.config.TextFile;
import dev.grainline.project.internal.dbt.DbtArtifacts;
import dev.grainline.project.internal.dbt.DbtNode;
import dev.grainline.sql.Value;
import dev.grainline.template.Templates;
import dev.grainline.template.internal.Vars;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The macros and vars of a dbt project, and what has become of them. */
public final class Library {
  /** A macro of the manifest, parsed. A parameter with no default has none in the map. */
  record Macro(
      DbtNode node, List<String> parameters, Map<String, Expr> defaults, List<Piece> body) {}

  /** A macro's file. It is empty while the macro is being translated. */
  record Translated(String name, String path, String text, Set<String> parameters) {}

  /** Finds vars as dbt does. */
  @FunctionalInterface
  public interface DeclaredVars {
    Optional<Value> find(String packageName, String name);
  }

  /** Macros that build their text from lists, said as substitution. */
  private static final Map<String, String> RESTATED =
      Map.of(
          "macro.dbt_utils.default__generate_surrogate_key",
          """
          {% macro key(field_list) %}md5(cast({% for field in field_list %}coalesce(cast({{ field }} as {{ dbt.type_string() }}), \
          '{{ '' if var('surrogate_key_treat_nulls_as_empty_strings', false) else '_dbt_utils_surrogate_key_null_' }}')\
          {% if not loop.last %} || '-' || {% endif %}{% endfor %} as {{ dbt.type_string() }})){% endmacro %}""");

  private static final Pattern CALL = Pattern.compile("\\{\\{> ([\\w-]+)");
  private static final Pattern VAR = Pattern.compile("\\bvar\\(\\s*['\"]([^'\"]+)['\"]");
  private static final Pattern WORD = Pattern.compile("\\w+");

  private final DbtArtifacts dbt;
  private final DeclaredVars declared;
  private final Map<String, String> environment;
  private final Map<String, DbtNode> macros = new LinkedHashMap<>();
  private final Map<String, List<DbtNode>> byName = new HashMap<>();
  private final Map<String, Optional<Translated>> translated = new HashMap<>();
  private final Map<String, Value> vars = new TreeMap<>();
  private final String targetName;

  public Library(
      DbtArtifacts dbt, DeclaredVars declared, String targetName, Map<String, String> environment) {
    this.dbt = dbt;
    this.declared = declared;
    this.targetName = targetName;
    this.environment = environment;
    dbt.manifest()
        .fields("macros")
        .forEach(
            (id, json) -> {
              DbtNode macro = new DbtNode(json);
              macros.put(id, macro);
              byName.computeIfAbsent(macro.name(), unused -> new ArrayList<>()).add(macro);
            });
  }

  Map<String, String> environment() {
    return environment;
  }

  /** Some Jinja, with that in the values of the vars that it reads. */
  String withVars(String home, String jinja) {
    StringBuilder all = new StringBuilder(jinja);
    VAR.matcher(jinja)
        .results()
        .flatMap(call -> declared.find(home, call.group(1)).stream())
        .filter(Value.Chars.class::isInstance)
        .forEach(value -> all.append('\n').append(value.raw()));
    return all.toString();
  }

  DbtArtifacts dbt() {
    return dbt;
  }

  /** The macro that a name means in a package: the project's own comes before dbt's. */
  Optional<DbtNode> find(String dotted, String home) {
    String[] parts = dotted.split("\\.", -1);
    List<String> packages =
        parts.length == 1
            ? List.of(home, dbt.projectName(), "dbt_" + dbt.engine(), "dbt")
            : parts[0].equals("dbt") ? List.of("dbt_" + dbt.engine(), "dbt") : List.of(parts[0]);
    return packages.stream()
        .map(each -> macros.get("macro." + each + "." + parts[parts.length - 1]))
        .filter(Objects::nonNull)
        .findFirst();
  }

  /** The macro that {@code adapter.dispatch} gives on this engine. */
  DbtNode dispatched(String name, String namespace) {
    return Stream.of(dbt.projectName(), namespace, "dbt")
        .flatMap(
            owner ->
                Stream.of(dbt.engine(), "default")
                    .map(prefix -> owner + "." + prefix + "__" + name))
        .flatMap(dotted -> find(dotted, namespace).stream())
        .findFirst()
        .orElseThrow(Untranslatable::new);
  }

  Macro parse(DbtNode macro) {
    String text =
        RESTATED.getOrDefault(macro.id(), macro.json().text("macro_sql")).replace("\r\n", "\n");
    for (Piece piece : PieceParser.parse(text, true)) {
      if (piece instanceof Piece.Definition definition
          && definition.signature() instanceof Expr.Call signature) {
        return new Macro(
            macro,
            Stream.concat(
                    signature.arguments().stream().map(Expr::dotted),
                    signature.named().keySet().stream())
                .toList(),
            signature.named(),
            definition.body());
      }
    }
    throw new Untranslatable();
  }

  /** A macro as a file of its own, made by {@code body} when it is first asked for. */
  Translated translated(Macro macro, Supplier<String> body) {
    DbtNode node = macro.node();
    if (!translated.containsKey(node.id())) {
      boolean isOwn = node.packageName().equals(dbt.projectName());
      String name =
          (isOwn || byName.getOrDefault(node.name(), List.of()).size() == 1
                  ? ""
                  : node.packageName() + "_")
              + node.name();
      String folder =
          isOwn
              ? node.file().replaceFirst("^[^/]*/", "").replaceFirst("[^/]*$", "")
              : node.packageName() + "/";
      String path = "macros/" + folder + name + ".sql";
      translated.put(
          node.id(), Optional.of(new Translated(name, path, "", Set.copyOf(macro.parameters()))));
      translated.put(
          node.id(),
          Untranslatable.attempt(body)
              .map(
                  text ->
                      new Translated(
                          name,
                          path,
                          text,
                          macro.parameters().stream()
                              .filter(
                                  each ->
                                      Pattern.compile("\\{\\{[#^]?" + each + "[.}]")
                                          .matcher(text)
                                          .find())
                              .collect(toSet()))));
    }
    return requireNonNull(translated.get(node.id())).orElseThrow(Untranslatable::new);
  }

  Optional<Value> declaredVar(String home, String name) {
    return declared.find(home, name);
  }

  /** Makes a var the project's. One name cannot have two values. */
  void declare(String name, Value value) {
    Untranslatable.require(vars.computeIfAbsent(name, unused -> value).equals(value));
  }

  boolean hasVar(String name) {
    return vars.containsKey(name);
  }

  /** The templates of the new project as it stands, with a model's own vars. */
  Templates templates(Map<String, Value> own) {
    Map<String, TextFile> files = new HashMap<>();
    translated
        .values()
        .forEach(
            each ->
                each.ifPresent(
                    macro -> files.put(macro.name(), new TextFile(macro.path(), macro.text()))));
    List<Named<Value>> entries =
        Stream.concat(vars.entrySet().stream(), own.entrySet().stream())
            .map(entry -> new Named<>(Text.of("vars", entry.getKey()), entry.getValue()))
            .toList();
    return new Templates(
        files,
        Vars.NONE.with(entries, environment),
        dbt.engine(),
        List.of(dbt.engine()),
        Map.of("name", new Value.Chars(targetName)));
  }

  /** Some Jinja, with that of every macro that it may call. */
  String reach(String jinja) {
    StringBuilder all = new StringBuilder(jinja);
    Deque<DbtNode> open = new ArrayDeque<>();
    WORD.matcher(jinja)
        .results()
        .filter(word -> jinja.startsWith("(", word.end()))
        .forEach(word -> open.addAll(byName.getOrDefault(word.group(), List.of())));
    for (Set<String> seen = new HashSet<>(); !open.isEmpty(); ) {
      DbtNode macro = open.remove();
      if (seen.add(macro.id())) {
        all.append(macro.json().text("macro_sql"));
        macro.json().texts("depends_on", "macros").stream()
            .map(macros::get)
            .filter(Objects::nonNull)
            .forEach(open::add);
      }
    }
    return all.toString();
  }

  /** The project's own macros, but for the variants that others dispatch to. */
  public List<DbtNode> ownMacros() {
    return macros.values().stream()
        .filter(macro -> macro.packageName().equals(dbt.projectName()))
        .filter(
            macro ->
                !macro.name().contains("__")
                    || !macros.containsKey(
                        "macro."
                            + dbt.projectName()
                            + "."
                            + macro.name().replaceFirst("^[a-z]+__", "")))
        .toList();
  }

  /** The files, by path, of the macros that some templates call, directly or not. */
  public Map<String, String> macroFiles(String templates) {
    Map<String, Translated> named = new HashMap<>();
    translated.values().forEach(each -> each.ifPresent(macro -> named.put(macro.name(), macro)));
    Map<String, String> files = new TreeMap<>();
    Deque<String> open = new ArrayDeque<>(List.of(templates));
    while (!open.isEmpty()) {
      CALL.matcher(open.remove())
          .results()
          .map(call -> named.get(call.group(1)))
          .filter(Objects::nonNull)
          .forEach(
              macro -> {
                if (files.put(macro.path(), macro.text() + "\n") == null) {
                  open.add(macro.text());
                }
              });
    }
    return files;
  }

  /** The project's vars that some templates use. */
  public Map<String, Value> vars(String templates) {
    return used(vars, templates);
  }

  static Map<String, Value> used(Map<String, Value> vars, String templates) {
    Set<String> names =
        Pattern.compile("\\{\\{[{#^]?var\\.(\\w+)")
            .matcher(templates)
            .results()
            .map(tag -> tag.group(1))
            .collect(toSet());
    Map<String, Value> used = new LinkedHashMap<>(vars);
    used.keySet().retainAll(names);
    return used;
  }
}
