package dev.grainline.sql.internal.parse;

import java.util.Set;

/** Reads the name of a type, and gives it with its layout taken out. */
final class TypeSyntax {
  private static final Set<String> UNITS =
      Set.of(
          "year quarter month week day hour minute second millisecond microsecond decade century"
              .split(" "));

  private TypeSyntax() {}

  static String type(Cursor in) {
    if (!in.isAtName()) {
      in.unexpected();
      return "";
    }
    String first = in.peek().key();
    StringBuilder type = new StringBuilder(word(in));
    while (in.is(".") && in.peek(1).isName() && !in.peek(2).is("(")) {
      type.append(in.takeRaw()).append(word(in));
    }
    if (in.is("varying") || (first.equals("double") && in.is("precision"))) {
      type.append(' ').append(word(in));
    } else if (first.equals("interval")) {
      type.append(units(in));
    }
    if (in.is("(")) {
      type.append(in.takeRaw());
    } else if (in.is("<")
        && (first.equals("array") || first.equals("map") || first.equals("struct"))) {
      angled(in, type);
    }
    if (in.is("with", "time") || in.is("without", "time")) {
      type.append(' ').append(in.next().key()).append(" time zone");
      in.next();
      in.expect("zone");
    }
    while (in.is("array") || (in.is("[") && in.past(0) <= 3)) {
      if (!in.take("array") || in.is("[")) {
        type.append(in.takeRaw());
      } else {
        type.append("[]");
      }
    }
    return type.toString();
  }

  private static String word(Cursor in) {
    return in.peek().kind() == Token.Kind.WORD ? in.next().key() : in.takeRaw();
  }

  private static void angled(Cursor in, StringBuilder type) {
    int open = 0;
    do {
      String key = in.peek().key();
      open += key.equals("<") ? 1 : key.startsWith(">") ? -key.length() : 0;
      type.append(in.peek().isName() ? " " : "").append(in.takeRaw());
    } while (open > 0 && !in.isAtEnd());
    if (open != 0) {
      in.unexpected();
    }
  }

  static boolean isUnit(Token token) {
    String key = token.key();
    return UNITS.contains(key.endsWith("s") ? key.substring(0, key.length() - 1) : key);
  }

  /** An interval's units, such as {@code day to second}, after a space; or nothing. */
  static String units(Cursor in) {
    StringBuilder units = new StringBuilder();
    while (units.isEmpty() ? isUnit(in.peek()) : isUnit(in.peek(1)) && in.take("to")) {
      units.append(units.isEmpty() ? " " : " to ").append(in.next().key());
      if (in.is("(") && in.peek(1).kind() == Token.Kind.NUMBER) {
        units.append(in.takeRaw());
      }
    }
    return units.toString();
  }
}
