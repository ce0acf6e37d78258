package dev.grainline.dbt.internal.jinja;

import static java.util.stream.Collectors.joining;

import dev.grainline.project.internal.dbt.DbtNode;
import dev.grainline.sql.Value;
import dev.grainline.template.internal.Vars;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Tells what calls of dbt's functions and of macros mean. */
final class Calls {
  private static final int DEEPEST = 12;

  /** What dbt calls its portable types on DuckDB and PostgreSQL. */
  private static final Map<String, String> TYPES =
      Map.of(
          "string",
          "TEXT",
          "timestamp",
          "TIMESTAMP",
          "float",
          "float",
          "numeric",
          "numeric(28,6)",
          "bigint",
          "bigint",
          "int",
          "integer",
          "boolean",
          "boolean");

  private final Translator translator;
  private final Library library;
  private final Relations relations;
  private final String varsOf;

  /** A macro sees the vars of the package whose model calls it, which is {@code varsOf}. */
  Calls(Translator translator, Library library, Relations relations, String varsOf) {
    this.translator = translator;
    this.library = library;
    this.relations = relations;
    this.varsOf = varsOf;
  }

  /** What a name means that dbt gives every template. */
  Optional<Meaning> global(String name) {
    return Optional.ofNullable(
        switch (name) {
          case "execute" -> new Meaning.Constant(new Value.Flag(true));
          case "target.type" -> new Meaning.Constant(new Value.Chars(library.dbt().engine()));
          case "target.name" -> new Meaning.Tag("target.name", Meaning.Sort.DATA);
          default -> null;
        });
  }

  Meaning meaning(Expr.Call call, Scope scope) {
    Untranslatable.require(scope.calls() < DEEPEST);
    if (call.function() instanceof Expr.Call dispatch
        && dispatch.name().equals("adapter.dispatch")) {
      List<String> words =
          Stream.concat(dispatch.arguments().stream(), dispatch.named().values().stream())
              .map(each -> word(each, scope))
              .toList();
      Untranslatable.require(!words.isEmpty());
      return inPlace(
          library.dispatched(words.get(0), words.size() > 1 ? words.get(1) : scope.home()),
          call,
          scope);
    }
    String type = call.name().replaceFirst("^(dbt\\.|dbt_utils\\.)?type_", "");
    if (call.name().contains("type_") && TYPES.containsKey(type)) {
      return new Meaning.Constant(new Value.Chars(typeName(type)));
    }
    List<Expr> arguments = call.arguments();
    return switch (call.name()) {
      case "config", "log", "print" -> Meaning.NOTHING;
      case "is_incremental", "should_store_failures" -> new Meaning.Constant(new Value.Flag(false));
      case "ref" ->
          tag(
              relations.ref(
                  words(arguments, scope),
                  Stream.of("v", "version")
                      .map(call.named()::get)
                      .filter(Objects::nonNull)
                      .map(each -> word(each, scope))
                      .findFirst()
                      .orElse("")));
      case "source" ->
          tag(relations.source(word(argument(call, 0), scope), word(argument(call, 1), scope)));
      case "var" -> variable(word(argument(call, 0), scope), fallback(call), scope);
      case "env_var" -> environmentVariable(word(argument(call, 0), scope), fallback(call), scope);
      case "return" -> expressions().meaning(argument(call, 0), scope);
      case "range" ->
          new Meaning.Constant(
              Constants.apply(
                  "range",
                  Stream.concat(Stream.of(argument(call, 0)), arguments.stream().skip(1))
                      .map(each -> Expressions.known(expressions().meaning(each, scope)))
                      .toList()));
      case "api.Column.translate_type" ->
          new Meaning.Constant(new Value.Chars(typeName(word(argument(call, 0), scope))));
      case "adapter.quote" ->
          new Meaning.Text(
              '"'
                  + expressions().printed(expressions().meaning(argument(call, 0), scope), scope)
                  + '"');
      default ->
          library
              .find(call.name(), scope.home())
              .map(
                  macro ->
                      macro.name().contains("__")
                          ? inPlace(macro, call, scope)
                          : called(macro, call, scope))
              .orElseGet(() -> method(call, scope));
    };
  }

  /** A call of a macro's own file. */
  Meaning called(DbtNode node, Expr.Call call, Scope scope) {
    Library.Macro macro = library.parse(node);
    Map<String, Meaning> given = arguments(macro, call, scope);
    return Untranslatable.<Meaning>attempt(
            () -> {
              Library.Translated file = file(macro);
              given.forEach(
                  (name, value) ->
                      Untranslatable.require(!isTested(name, file) || keepsItsTruth(value, macro)));
              return new Meaning.Text(
                  given.entrySet().stream()
                      .filter(entry -> file.parameters().contains(entry.getKey()))
                      .map(entry -> " " + entry.getKey() + "=" + passed(entry.getValue(), scope))
                      .collect(joining("", "{{> " + file.name(), "}}")));
            })
        .orElseGet(() -> inPlace(node, call, scope));
  }

  /** Whether the macro branches on an argument, or hands it to another that may. */
  private static boolean isTested(String name, Library.Translated file) {
    return file.text().contains(name + ".any}}") || file.text().contains("={{" + name + "}}");
  }

  /** Whether a section on an argument takes the branch that Jinja takes. */
  private boolean keepsItsTruth(Meaning argument, Library.Macro macro) {
    boolean asksForNone =
        Pattern.compile("\\bis\\s+(not\\s+)?none\\b")
            .matcher(library.reach(macro.node().json().text("macro_sql")))
            .find();
    if (argument instanceof Meaning.Tag tag) {
      return tag.sort() != Meaning.Sort.NUMBER && !(asksForNone && tag.sort() == Meaning.Sort.FLAG);
    }
    if (!(argument instanceof Meaning.Constant constant)
        || constant.value() instanceof Value.Null) {
      return true;
    }
    Value value = constant.value();
    return Constants.isTrue(value)
        ? !(value instanceof Value.Chars && value.raw().matches("(?i)false|null"))
        : !(asksForNone || value instanceof Value.Numeric);
  }

  Library.Translated file(Library.Macro macro) {
    return library.translated(
        macro,
        () -> {
          Scope own = Scope.of(macro.node().packageName(), Optional.empty());
          macro
              .parameters()
              .forEach(name -> own.names().put(name, new Meaning.Tag(name, Meaning.Sort.ARGUMENT)));
          Untranslatable.require(!macro.parameters().contains("var"));
          return SqlWriter.tidy(
              body(macro, own).replaceFirst("^\\s*\\n", "").stripTrailing().stripIndent());
        });
  }

  /**
   * A macro's text with its arguments put in, for one that cannot be a file, and for the variant
   * that a dispatch chooses.
   */
  private Meaning inPlace(DbtNode node, Expr.Call call, Scope scope) {
    Library.Macro macro = library.parse(node);
    String text =
        body(
            macro,
            new Scope(
                node.packageName(),
                arguments(macro, call, scope),
                Optional.empty(),
                scope.loops(),
                scope.calls() + 1));
    // A comment on its last line must not reach what follows.
    return new Meaning.Text(
        text.strip()
            + (text.strip().lines().reduce("", (earlier, line) -> line).contains("--")
                ? "\n"
                : ""));
  }

  /**
   * A macro that returns a value prints nothing else, so it is translated only if it is that value
   * alone.
   */
  private String body(Library.Macro macro, Scope scope) {
    Untranslatable.require(
        macro.body().stream().noneMatch(Calls::returns) || endsInReturn(macro.body()));
    return translator.text(macro.body(), scope);
  }

  private static boolean returns(Piece piece) {
    return !(piece instanceof Piece.Comment || piece instanceof Piece.Sql)
        && Pattern.compile("\\breturn\\s*\\(").matcher(piece.written().text()).find();
  }

  private static boolean endsInReturn(List<Piece> body) {
    List<Piece> printing =
        body.stream()
            .filter(
                piece ->
                    returns(piece)
                        || !(piece instanceof Piece.Comment
                            || piece instanceof Piece.Assign
                            || piece instanceof Piece.Capture
                            || piece.written().text().isBlank()))
            .toList();
    return printing.isEmpty()
        || (printing.size() == 1
            && (printing.get(0) instanceof Piece.If choice
                ? endsInReturn(choice.then()) && endsInReturn(choice.otherwise())
                : printing.get(0) instanceof Piece.Print));
  }

  private Map<String, Meaning> arguments(Library.Macro macro, Expr.Call call, Scope scope) {
    Untranslatable.require(
        call.arguments().size() <= macro.parameters().size()
            && macro.parameters().containsAll(call.named().keySet()));
    Map<String, Meaning> given = new LinkedHashMap<>();
    for (String name : macro.parameters()) {
      Expr value =
          given.size() < call.arguments().size()
              ? call.arguments().get(given.size())
              : call.named()
                  .getOrDefault(
                      name,
                      macro.defaults().getOrDefault(name, new Expr.Literal(new Value.Null())));
      given.put(name, expressions().meaning(value, scope));
    }
    return given;
  }

  /** An argument as a call has it. None is empty text. */
  private String passed(Meaning meaning, Scope scope) {
    if (meaning instanceof Meaning.Listed
        || (meaning instanceof Meaning.Constant constant
            && constant.value() instanceof Value.Items)) {
      return Expressions.items(meaning).stream()
          .map(item -> expressions().printed(item, scope))
          .collect(joining(", ", "[", "]"));
    }
    String text =
        meaning.equals(new Meaning.Constant(new Value.Null()))
            ? ""
            : expressions().printed(meaning, scope);
    return text.matches("[\\w.]+|\\{\\{\\{?[\\w.]+}}}?") ? text : '"' + quoted(text) + '"';
  }

  /** Escapes the double quotes that are outside the calls within an argument. */
  private static String quoted(String text) {
    StringBuilder quoted = new StringBuilder();
    int open = 0;
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      open += c == '{' ? 1 : c == '}' ? -1 : 0;
      quoted.append(c == '"' && open <= 0 ? "\\\"" : String.valueOf(c));
    }
    return quoted.toString();
  }

  private Meaning variable(String name, Optional<Expr> fallback, Scope scope) {
    Optional<Value> declared = library.declaredVar(varsOf, name);
    if (declared.isPresent()
        && declared.get() instanceof Value.Chars text
        && text.raw().contains("{{")) {
      return new Meaning.Text(
          translator.text(
              PieceParser.parse(text.raw(), false),
              new Scope(scope.home(), new HashMap<>(), Optional.empty(), 0, scope.calls() + 1)));
    }
    Meaning given =
        declared
            .<Meaning>map(Meaning.Constant::new)
            .orElseGet(
                () -> expressions().meaning(fallback.orElseThrow(Untranslatable::new), scope));
    if (given instanceof Meaning.Text
        || (given instanceof Meaning.Tag tag && tag.own().isEmpty())) {
      return given;
    }
    return declare(name, Expressions.known(given));
  }

  private Meaning environmentVariable(String name, Optional<Expr> fallback, Scope scope) {
    Map<String, Value> entry = new LinkedHashMap<>(Map.of(Vars.ENV, new Value.Chars(name)));
    fallback.ifPresent(
        value -> entry.put("default", Expressions.known(expressions().meaning(value, scope))));
    return declare(name, new Value.Fields(entry));
  }

  private Meaning declare(String written, Value value) {
    String name = written.replaceAll("\\W", "_");
    library.declare(name, value);
    return new Meaning.Tag("var." + name, Expressions.sortOf(value));
  }

  /** A method of text or of a map, which is the filter of its name. */
  private Meaning method(Expr.Call call, Scope scope) {
    if (!(call.function() instanceof Expr.Field method)
        || !List.of("lower", "upper", "replace", "items").contains(method.name())) {
      throw new Untranslatable();
    }
    return expressions()
        .meaning(
            new Expr.Operation(
                "|" + method.name(),
                Stream.concat(Stream.of(method.owner()), call.arguments().stream()).toList()),
            scope);
  }

  private String typeName(String type) {
    String engine = library.dbt().engine();
    if (type.equals("string") && (engine.equals("trino") || engine.equals("spark"))) {
      return engine.equals("trino") ? "varchar" : "string";
    }
    return TYPES.getOrDefault(type, type);
  }

  private Meaning tag(Optional<DbtNode> node) {
    return new Meaning.Text(relations.tag(node.orElseThrow(Untranslatable::new)));
  }

  private static Optional<Expr> fallback(Expr.Call call) {
    return call.arguments().size() > 1
        ? Optional.of(call.arguments().get(1))
        : Optional.ofNullable(call.named().get("default"));
  }

  private static Expr argument(Expr.Call call, int index) {
    Untranslatable.require(index < call.arguments().size());
    return call.arguments().get(index);
  }

  private List<String> words(List<Expr> arguments, Scope scope) {
    return arguments.stream().map(each -> word(each, scope)).toList();
  }

  private String word(Expr expr, Scope scope) {
    return Expressions.known(expressions().meaning(expr, scope)).raw();
  }

  private Expressions expressions() {
    return translator.expressions();
  }
}
