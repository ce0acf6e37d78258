package dev.grainline.sql.internal.bind;

import static dev.grainline.sql.SqlType.Simple.BIGINT;
import static dev.grainline.sql.SqlType.Simple.BOOLEAN;
import static dev.grainline.sql.SqlType.Simple.DATE;
import static dev.grainline.sql.SqlType.Simple.DOUBLE;
import static dev.grainline.sql.SqlType.Simple.INT;
import static dev.grainline.sql.SqlType.Simple.TIMESTAMP;
import static dev.grainline.sql.SqlType.Simple.TIMESTAMPTZ;
import static dev.grainline.sql.SqlType.Simple.VARCHAR;

import dev.grainline.sql.Column;
import dev.grainline.sql.SqlType;
import dev.grainline.sql.internal.parse.Expr;
import dev.grainline.sql.internal.parse.Grammar;
import dev.grainline.sql.internal.parse.Trait;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Infers the type of an expression where that is sure, and otherwise gives null. */
final class Types {
  private static final int MOST_DIGITS = 38;
  private static final int DIGITS_OF_ANY_INT = 9;

  private final Grammar grammar;
  private final Catalog catalog;

  /** Whether only the output's names and types are wanted, as by {@link Binder#shape}. */
  boolean isForShape;

  Types(Grammar grammar, Catalog catalog) {
    this.grammar = grammar;
    this.catalog = catalog;
  }

  @Nullable SqlType of(Scalar value) {
    if (value instanceof Scalar.Ref ref) {
      return ref.slot().type();
    } else if (value instanceof Scalar.Call call) {
      return call.kind() == Scalar.Kind.UNKNOWN ? null : call(call.name(), call.arguments());
    } else if (value instanceof Scalar.Literal literal) {
      return literal(literal);
    } else if (value instanceof Scalar.Cast cast) {
      SqlType written = written(cast.type());
      return written == null && isForShape && cast.value() instanceof Scalar.Cast text
          ? nested(of(text.value()))
          : written;
    } else if (value instanceof Scalar.Aggregate aggregate) {
      return aggregate(aggregate);
    } else if (value instanceof Scalar.Windowed windowed) {
      return aggregate(windowed.call());
    } else if (value instanceof Scalar.Merged merged) {
      return common(merged.branches());
    } else if (value instanceof Scalar.Parameter parameter) {
      return catalog.parameter(parameter.tag()).orElse(null);
    } else if (value instanceof Scalar.Subquery subquery) {
      List<Slot> columns = subquery.query().columns();
      return switch (subquery.form()) {
        case "scalar" -> columns.size() == 1 ? columns.get(0).type() : null;
        case "array" -> null;
        default -> BOOLEAN;
      };
    }
    return null;
  }

  /** Generated SQL casts a nested value, through text, to the engine's own name for its type. */
  private static @Nullable SqlType nested(@Nullable SqlType type) {
    return type instanceof SqlType.Simple || type instanceof SqlType.Decimal ? null : type;
  }

  private static @Nullable SqlType literal(Scalar.Literal literal) {
    String text = literal.text();
    return switch (literal.kind()) {
      case BOOLEAN -> BOOLEAN;
      case STRING -> text.charAt(0) == '\'' ? VARCHAR : null;
      case NUMBER -> isSmallInteger(text) ? INT : null;
      case NULL, KEYWORD -> null;
    };
  }

  static boolean isSmallInteger(String number) {
    for (int i = 0; i < number.length(); i++) {
      if (i == DIGITS_OF_ANY_INT || !Character.isDigit(number.charAt(i))) {
        return false;
      }
    }
    return true;
  }

  private @Nullable SqlType written(String type) {
    return switch (type) {
      case "boolean", "bool" -> BOOLEAN;
      case "int", "integer", "int4" -> INT;
      case "bigint", "int8" -> BIGINT;
      case "double", "double precision", "float8" -> DOUBLE;
      case "varchar", "text", "string" -> VARCHAR;
      case "date" -> DATE;
      case "timestamp" -> grammar == Grammar.SPARK ? null : TIMESTAMP;
      case "timestamptz", "timestamp with time zone" -> TIMESTAMPTZ;
      default ->
          (type.startsWith("decimal(") || type.startsWith("numeric(")) && type.endsWith(")")
              ? SqlType.parse("decimal" + type.substring("decimal".length())).orElse(null)
              : null;
    };
  }

  private @Nullable SqlType call(String name, List<Scalar> arguments) {
    if (arguments.isEmpty()) {
      return name.equals("current_date") ? DATE : null;
    }
    return switch (name) {
      case "and",
          "or",
          "not",
          "=",
          "<>",
          "<",
          ">",
          "<=",
          ">=",
          "in",
          "between",
          "like",
          "ilike",
          "is null",
          "is true",
          "is false",
          "is distinct from" ->
          BOOLEAN;
      case "+", "-", "*" -> arithmetic(arguments);
      case "coalesce", "greatest", "least" -> common(arguments);
      case "case" -> common(results(arguments, 1));
      case "case of" -> common(results(arguments, 2));
      case "||", "lower", "upper", "replace" ->
          common(arguments) == VARCHAR && !arguments.contains(Scalars.NULL) ? VARCHAR : null;
      case "unnest" ->
          arguments.size() == 1
                  && of(arguments.get(0)) instanceof SqlType.ArrayOf array
                  && array.element() instanceof SqlType.Simple
              ? array.element()
              : null;
      default ->
          name.startsWith(".") && of(arguments.get(0)) instanceof SqlType.RowOf row
              ? Column.find(row.fields(), name.substring(1)).map(Column::type).orElse(null)
              : null;
    };
  }

  private static List<Scalar> results(List<Scalar> operands, int first) {
    List<Scalar> results = new ArrayList<>();
    for (int i = first; i < operands.size(); i += 2) {
      results.add(operands.get(i));
    }
    results.add(operands.get(operands.size() - 1));
    return results;
  }

  private @Nullable SqlType arithmetic(List<Scalar> operands) {
    SqlType widest = INT;
    for (Scalar operand : operands) {
      SqlType type = of(operand);
      if (type != INT && type != BIGINT && type != DOUBLE) {
        return null;
      }
      widest = widest == DOUBLE || type == INT ? widest : type;
    }
    return widest;
  }

  /** The one type of all but the NULLs. */
  private @Nullable SqlType common(List<Scalar> values) {
    SqlType common = null;
    for (Scalar value : values) {
      if (value instanceof Scalar.Literal literal && literal.kind() == Expr.Literal.Kind.NULL) {
        continue;
      }
      SqlType type = of(value);
      if (type == null || (common != null && !common.equals(type))) {
        return null;
      }
      common = type;
    }
    return values.contains(Scalars.NULL) ? computed(common) : common;
  }

  private @Nullable SqlType aggregate(Scalar.Aggregate call) {
    if (call.modifiers().contains("export_state")) {
      return null;
    }
    int count = call.arguments().size();
    SqlType first = count == 0 ? null : computed(of(call.arguments().get(0)));
    return switch (call.name()) {
      case "count" -> BIGINT;
      case "row_number", "rank", "dense_rank" -> grammar == Grammar.SPARK ? INT : BIGINT;
      case "bool_and", "bool_or" -> BOOLEAN;
      case "min", "max", "any_value", "first_value", "last_value" -> count == 1 ? first : null;
      case "lag", "lead" -> count <= 2 ? first : null;
      case "sum" -> sum(first);
      case "avg" ->
          first == DOUBLE || (first != null && first.isInteger() && grammar != Grammar.POSTGRES)
              ? DOUBLE
              : null;
      default -> null;
    };
  }

  /** The type that a value has once it has passed through a function. */
  private @Nullable SqlType computed(@Nullable SqlType type) {
    return type instanceof SqlType.Decimal && grammar.has(Trait.UNBOUNDED_DECIMALS)
        ? SqlType.Decimal.UNBOUNDED
        : type;
  }

  private @Nullable SqlType sum(@Nullable SqlType of) {
    if (grammar.has(Trait.UNBOUNDED_DECIMALS) && (of == BIGINT || of instanceof SqlType.Decimal)) {
      return SqlType.Decimal.UNBOUNDED;
    }
    if (of instanceof SqlType.Decimal decimal) {
      return grammar == Grammar.SPARK ? null : new SqlType.Decimal(MOST_DIGITS, decimal.scale());
    }
    boolean staysBigint =
        of == INT
            ? grammar != Grammar.DUCKDB
            : of == BIGINT && (grammar == Grammar.TRINO || grammar == Grammar.SPARK);
    return of == DOUBLE ? DOUBLE : staysBigint ? BIGINT : null;
  }
}
