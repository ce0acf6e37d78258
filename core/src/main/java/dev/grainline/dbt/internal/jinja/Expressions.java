package dev.grainline.dbt.internal.jinja;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.grainline.sql.Value;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/** Tells what Jinja's expressions mean, and words them as tags and sections. */
final class Expressions {
  private final Translator translator;
  private final Calls calls;

  Expressions(Translator translator, Calls calls) {
    this.translator = translator;
    this.calls = calls;
  }

  Calls calls() {
    return calls;
  }

  Meaning meaning(Expr expr, Scope scope) {
    Meaning named = scope.names().get(Expr.dotted(expr));
    if (named != null) {
      Untranslatable.require(
          !(named instanceof Meaning.Lost || named instanceof Meaning.Condition));
      return named;
    } else if (expr instanceof Expr.Literal literal) {
      return new Meaning.Constant(literal.value());
    } else if (expr instanceof Expr.Items list) {
      List<Meaning> items = list.items().stream().map(item -> meaning(item, scope)).toList();
      return Untranslatable.<Meaning>attempt(
              () ->
                  new Meaning.Constant(
                      new Value.Items(items.stream().map(Expressions::known).toList())))
          .orElse(new Meaning.Listed(items));
    } else if (expr instanceof Expr.Entries map) {
      Map<String, Value> fields = new LinkedHashMap<>();
      map.entries().forEach((key, value) -> fields.put(key, known(meaning(value, scope))));
      return new Meaning.Constant(new Value.Fields(fields));
    } else if (expr instanceof Expr.Call call) {
      return calls.meaning(call, scope);
    } else if (expr instanceof Expr.Operation operation) {
      return operation(operation, scope);
    }
    return calls.global(Expr.dotted(expr)).orElseGet(() -> field(expr, scope));
  }

  /** The value of an expression that depends on no var. */
  Value constant(Expr expr, Scope scope) {
    if (meaning(expr, scope) instanceof Meaning.Constant constant) {
      return constant.value();
    }
    throw new Untranslatable();
  }

  /** The text that prints it. */
  String printed(Meaning meaning, Scope scope) {
    if (meaning instanceof Meaning.Text text) {
      return text.template();
    } else if (meaning instanceof Meaning.Tag tag) {
      return tag.sort() == Meaning.Sort.ARGUMENT
          ? "{{" + tag.name() + "}}"
          : "{{{" + nameIn(tag, scope) + "}}}";
    }
    Value value = known(meaning);
    Untranslatable.require(
        !(value instanceof Value.Items
            || value instanceof Value.Fields
            || value instanceof Value.Null));
    return translator.escaped(value.raw());
  }

  /** The sections that give one text where a condition holds, and the other elsewhere. */
  String branches(Expr condition, Scope scope, Supplier<String> then, Supplier<String> otherwise) {
    if (scope.names().get(Expr.dotted(condition)) instanceof Meaning.Condition named) {
      return branches(named.expr(), named.scope(), then, otherwise);
    }
    Optional<Value> fixed =
        condition instanceof Expr.Operation
            ? Untranslatable.attempt(() -> constant(condition, scope))
            : Optional.empty();
    if (fixed.isEmpty() && condition instanceof Expr.Operation operation) {
      Expr left = operation.operands().get(0);
      Expr right = operation.operands().get(operation.operands().size() - 1);
      return switch (operation.operator()) {
        case "not" -> branches(left, scope, otherwise, then);
        case "and" ->
            branches(left, scope, () -> branches(right, scope, then, otherwise), otherwise);
        case "or" -> branches(left, scope, then, () -> branches(right, scope, then, otherwise));
        case "|as_bool", "|length" -> branches(left, scope, then, otherwise);
        case "is none" -> {
          // None is passed as empty text, but a var may be false or empty and still be something.
          Untranslatable.require(
              meaning(left, scope) instanceof Meaning.Tag tag
                  && tag.sort() == Meaning.Sort.ARGUMENT);
          yield branches(left, scope, otherwise, then);
        }
        case "==" -> equality(left, right, scope, then, otherwise);
        case "!=" -> equality(left, right, scope, otherwise, then);
        case ">" -> {
          Untranslatable.require(isLength(left) && constant(right, scope).raw().equals("0"));
          yield branches(left, scope, then, otherwise);
        }
        case "in" -> among(left, Constants.items(constant(right, scope)), scope, then, otherwise);
        default -> throw new Untranslatable();
      };
    }
    Meaning meaning =
        fixed.<Meaning>map(Meaning.Constant::new).orElseGet(() -> meaning(condition, scope));
    if (meaning instanceof Meaning.Tag tag) {
      String name = nameIn(tag, scope);
      if (tag.sort() == Meaning.Sort.NUMBER) {
        // Zero is false in Jinja, and something in a section.
        return sections(name + ".any", () -> sections(name + ".is.0", otherwise, then), otherwise);
      }
      return sections(
          tag.sort() == Meaning.Sort.FLAG || name.equals(".") ? name : name + ".any",
          then,
          otherwise);
    }
    if (meaning instanceof Meaning.Text text) {
      // Text with no section in it is never empty, but for a lone tag.
      Untranslatable.require(text.template().matches("(?s)[^{].*|\\{\\{(ref|source)\\..*"));
      return then.get();
    }
    return Constants.isTrue(known(meaning)) ? then.get() : otherwise.get();
  }

  private String equality(
      Expr left, Expr right, Scope scope, Supplier<String> same, Supplier<String> different) {
    Value value = constant(right, scope);
    if (value instanceof Value.Flag flag) {
      return flag.value()
          ? branches(left, scope, same, different)
          : branches(left, scope, different, same);
    }
    if (!Constants.isTrue(value) && (isLength(left) || !(value instanceof Value.Numeric))) {
      return branches(left, scope, different, same);
    }
    if (!(meaning(left, scope) instanceof Meaning.Tag tag)
        || tag.name().equals(".")
        || value instanceof Value.Items
        || !value.raw().matches("[\\w.-]*\\w")) {
      throw new Untranslatable();
    }
    return sections(nameIn(tag, scope) + ".is." + value.raw(), same, different);
  }

  private String among(
      Expr left,
      List<Value> values,
      Scope scope,
      Supplier<String> then,
      Supplier<String> otherwise) {
    return values.isEmpty()
        ? otherwise.get()
        : equality(
            left,
            new Expr.Literal(values.get(0)),
            scope,
            then,
            () -> among(left, values.subList(1, values.size()), scope, then, otherwise));
  }

  private static boolean isLength(Expr expr) {
    return expr instanceof Expr.Operation operation && operation.operator().equals("|length");
  }

  private static String sections(String name, Supplier<String> then, Supplier<String> otherwise) {
    return section("#", name, then.get()) + section("^", name, otherwise.get());
  }

  static String section(String mark, String name, String body) {
    Untranslatable.require(body.length() < 200_000);
    return body.isEmpty() ? "" : "{{" + mark + name + "}}" + body + "{{/" + name + "}}";
  }

  private Meaning operation(Expr.Operation operation, Scope scope) {
    String operator = operation.operator();
    List<Expr> operands = operation.operands();
    if (operator.equals("if")) {
      return Untranslatable.attempt(() -> constant(operands.get(0), scope))
          .map(known -> meaning(operands.get(Constants.isTrue(known) ? 1 : 2), scope))
          .orElseGet(
              () ->
                  new Meaning.Text(
                      branches(
                          operands.get(0),
                          scope,
                          () -> printed(meaning(operands.get(1), scope), scope),
                          () -> printed(meaning(operands.get(2), scope), scope))));
    }
    if (operator.equals("and") || operator.equals("or")) {
      Value left = constant(operands.get(0), scope);
      return Constants.isTrue(left) == operator.equals("or")
          ? new Meaning.Constant(left)
          : meaning(operands.get(1), scope);
    }
    if (operator.equals("not")) {
      return new Meaning.Constant(
          new Value.Flag(!Constants.isTrue(constant(operands.get(0), scope))));
    }
    List<Meaning> all = operands.stream().map(operand -> meaning(operand, scope)).toList();
    if (operator.equals("|join")) {
      return joined(all.get(0), all.size() > 1 ? printed(all.get(1), scope) : "", scope);
    }
    if (operator.equals("~") && !all.stream().allMatch(Meaning.Constant.class::isInstance)) {
      return new Meaning.Text(printed(all.get(0), scope) + printed(all.get(1), scope));
    }
    // dbt's own macros take a unit of time in either case.
    boolean changesNothing =
        List.of("|string", "|as_text", "|as_bool", "|as_number", "|int").contains(operator)
            || (operator.equals("|lower")
                && scope.home().matches("dbt(_duckdb|_postgres|_trino|_spark)?"));
    return changesNothing && !(all.get(0) instanceof Meaning.Constant)
        ? all.get(0)
        : new Meaning.Constant(
            Constants.apply(operator, all.stream().map(Expressions::known).toList()));
  }

  private Meaning joined(Meaning list, String separator, Scope scope) {
    return new Meaning.Text(
        list instanceof Meaning.Tag tag
            ? section("#", nameIn(tag, scope), "{{{.}}}" + section("^", "last", separator))
            : items(list).stream().map(item -> printed(item, scope)).collect(joining(separator)));
  }

  private Meaning field(Expr expr, Scope scope) {
    if (!(expr instanceof Expr.Field field)) {
      throw new Untranslatable();
    }
    Meaning owner = meaning(field.owner(), scope);
    if (owner instanceof Meaning.Tag tag && tag.own().isEmpty() && field.name().matches("\\w+")) {
      return new Meaning.Tag(
          tag.name().equals(".") ? field.name() : tag.name() + "." + field.name(),
          Meaning.Sort.DATA,
          tag.loop(),
          Optional.empty());
    }
    if (known(owner) instanceof Value.Fields map && map.fields().containsKey(field.name())) {
      return new Meaning.Constant(requireNonNull(map.fields().get(field.name())));
    }
    throw new Untranslatable();
  }

  /** An inner loop hides the item of an outer one. */
  static String nameIn(Meaning.Tag tag, Scope scope) {
    Untranslatable.require(tag.loop() == 0 || tag.loop() == scope.loops());
    return tag.name();
  }

  /** The value of a constant, or of what the model has set to one. */
  static Value known(Meaning meaning) {
    return meaning instanceof Meaning.Constant constant
        ? constant.value()
        : (meaning instanceof Meaning.Tag tag ? tag.own() : Optional.<Value>empty())
            .orElseThrow(Untranslatable::new);
  }

  static List<Meaning> items(Meaning list) {
    return list instanceof Meaning.Listed listed
        ? listed.items()
        : Constants.items(known(list)).stream().<Meaning>map(Meaning.Constant::new).toList();
  }

  static Meaning.Sort sortOf(Value value) {
    if (value instanceof Value.Numeric) {
      return Meaning.Sort.NUMBER;
    }
    return value instanceof Value.Flag ? Meaning.Sort.FLAG : Meaning.Sort.DATA;
  }
}
