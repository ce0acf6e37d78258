package dev.grainline.dbt.internal.jinja;

import dev.grainline.sql.Value;
import java.math.BigDecimal;
import java.util.List;
import java.util.Locale;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** Works out the operators and filters whose operands are all known. */
final class Constants {
  private static final int LONGEST_RANGE = 1000;

  private Constants() {}

  static boolean isTrue(Value value) {
    if (value instanceof Value.Numeric number) {
      return new BigDecimal(number.raw()).signum() != 0;
    }
    if (value instanceof Value.Items list) {
      return !list.items().isEmpty();
    }
    return value instanceof Value.Flag flag
        ? flag.value()
        : !(value instanceof Value.Null) && !value.raw().isEmpty();
  }

  static Value apply(String operator, List<Value> operands) {
    Value first = operands.get(0);
    Value last = operands.get(operands.size() - 1);
    return switch (operator) {
      case "==" -> new Value.Flag(first.equals(last));
      case "!=" -> new Value.Flag(!first.equals(last));
      case "<" -> new Value.Flag(number(first) < number(last));
      case ">" -> new Value.Flag(number(first) > number(last));
      case "<=" -> new Value.Flag(number(first) <= number(last));
      case ">=" -> new Value.Flag(number(first) >= number(last));
      case "in" ->
          new Value.Flag(
              last instanceof Value.Chars text
                  ? text.raw().contains(first.raw())
                  : items(last).contains(first));
      case "is none" -> new Value.Flag(first instanceof Value.Null);
      case "is string" -> new Value.Flag(first instanceof Value.Chars);
      case "+" ->
          first instanceof Value.Items list
              ? new Value.Items(Stream.concat(list.items().stream(), items(last).stream()).toList())
              : first instanceof Value.Chars
                  ? new Value.Chars(first.raw() + last.raw())
                  : numeric(number(first) + number(last));
      case "-" -> numeric(number(first) - number(last));
      case "*" -> numeric(number(first) * number(last));
      case "~" -> new Value.Chars(first.raw() + last.raw());
      case "|length" ->
          numeric(first instanceof Value.Chars text ? text.raw().length() : items(first).size());
      case "|lower" -> new Value.Chars(first.raw().toLowerCase(Locale.ROOT));
      case "|upper" -> new Value.Chars(first.raw().toUpperCase(Locale.ROOT));
      case "|trim" -> new Value.Chars(first.raw().strip());
      case "|string" -> new Value.Chars(first.raw());
      case "|replace" -> {
        Untranslatable.require(operands.size() == 3);
        yield new Value.Chars(first.raw().replace(operands.get(1).raw(), last.raw()));
      }
      case "|items" -> {
        if (!(first instanceof Value.Fields map)) {
          throw new Untranslatable();
        }
        yield new Value.Items(
            map.fields().entrySet().stream()
                .<Value>map(
                    entry ->
                        new Value.Items(List.of(new Value.Chars(entry.getKey()), entry.getValue())))
                .toList());
      }
      case "[]" -> {
        Untranslatable.require(number(last) >= 0 && number(last) < items(first).size());
        yield items(first).get((int) number(last));
      }
      case "range" -> {
        long from = operands.size() == 1 ? 0 : number(first);
        Untranslatable.require(operands.size() <= 2 && number(last) - from <= LONGEST_RANGE);
        yield new Value.Items(
            LongStream.range(from, number(last)).mapToObj(Constants::numeric).toList());
      }
      default -> throw new Untranslatable();
    };
  }

  static List<Value> items(Value value) {
    if (value instanceof Value.Items list) {
      return list.items();
    }
    throw new Untranslatable();
  }

  static Value numeric(long number) {
    return new Value.Numeric(Long.toString(number));
  }

  private static long number(Value value) {
    Untranslatable.require(value instanceof Value.Numeric && value.raw().matches("-?\\d{1,9}"));
    return Long.parseLong(value.raw());
  }
}
