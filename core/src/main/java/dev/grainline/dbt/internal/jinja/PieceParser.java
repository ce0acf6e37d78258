package dev.grainline.dbt.internal.jinja;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads a Jinja template into pieces. */
final class PieceParser {
  private static final Pattern OPENING = Pattern.compile("\\{[{%#]");
  private static final Pattern END_RAW = Pattern.compile("\\{%[-+]?\\s*endraw\\s*[-+]?%}");
  private static final Pattern FOR = Pattern.compile("(?s)([\\w\\s,]+?)\\s+in\\b(.*)");
  private static final Pattern ASSIGNMENT = Pattern.compile("(?s)(\\w+)\\s*=(.*)");
  private static final Set<String> BLOCKS = Set.of("set", "call", "filter", "with", "snapshot");
  private static final int DEEPEST = 100;

  /** A statement's first word, and the rest of it. */
  private record Statement(String word, String rest, int from) {}

  private final String text;
  private final boolean keepsLines;
  private int at;
  private int depth;
  private int line = 1;
  private int counted;
  private boolean trimsNext;

  /** The statement that ended the last body; with no word, the end of the text. */
  private Statement closer = new Statement("", "", 0);

  private PieceParser(String text, boolean keepsLines) {
    this.text = text;
    this.keepsLines = keepsLines;
  }

  /**
   * The pieces of a template.
   *
   * @param keepsLines whether white space with a line break in it stays where a tag asks to trim it
   * @throws Untranslatable if its tags do not pair
   */
  static List<Piece> parse(String text, boolean keepsLines) {
    PieceParser parser = new PieceParser(text, keepsLines);
    List<Piece> pieces = parser.body();
    Untranslatable.require(parser.closer.word().isEmpty());
    return pieces;
  }

  private List<Piece> body() {
    Untranslatable.require(++depth < DEEPEST);
    List<Piece> pieces = new ArrayList<>();
    Matcher opening = OPENING.matcher(text);
    while (opening.find(at)) {
      int from = opening.start();
      sql(pieces, from, text.startsWith("-", from + 2));
      int first = lineAt(from);
      char kind = text.charAt(from + 1);
      at = end(from + 2, kind);
      String content = text.substring(from + 2, at - 2);
      trimsNext = content.endsWith("-");
      content = content.replaceAll("^[-+]|[-+]\\z", "").strip();
      if (kind == '#') {
        pieces.add(new Piece.Comment(content, since(from, first)));
      } else if (kind == '{') {
        pieces.add(new Piece.Print(ExprParser.parse(content), since(from, first)));
      } else {
        String word = content.replaceFirst("(?s)\\W.*", "");
        Statement statement =
            new Statement(
                word, content.substring(word.length()).strip().replaceFirst(":\\z", ""), from);
        if (word.startsWith("end") || word.equals("else") || word.equals("elif")) {
          closer = statement;
          depth--;
          return pieces;
        }
        pieces.add(statement(statement, first));
      }
    }
    sql(pieces, text.length(), false);
    at = text.length();
    closer = new Statement("", "", at);
    return pieces;
  }

  private Piece statement(Statement head, int first) {
    Matcher assignment = ASSIGNMENT.matcher(head.rest());
    if (head.word().equals("if") || head.word().equals("elif")) {
      List<Piece> then = body();
      List<Piece> otherwise =
          closer.word().equals("elif")
              ? List.of(statement(closer, lineAt(closer.from())))
              : closer.word().equals("else") ? body() : List.of();
      Untranslatable.require(closer.word().equals("endif"));
      return new Piece.If(
          ExprParser.parse(head.rest()), then, otherwise, since(head.from(), first));
    }
    if (head.word().equals("for")) {
      List<Piece> body = body();
      boolean hasElse = closer.word().equals("else");
      if (hasElse) {
        body();
      }
      Untranslatable.require(closer.word().equals("endfor"));
      Matcher loop = FOR.matcher(head.rest());
      return hasElse || !loop.matches()
          ? new Piece.Other(since(head.from(), first))
          : new Piece.For(
              List.of(loop.group(1).strip().split("\\s*,\\s*", -1)),
              ExprParser.parse(loop.group(2)),
              body,
              since(head.from(), first));
    }
    if (head.word().equals("raw")) {
      Matcher end = END_RAW.matcher(text);
      Untranslatable.require(end.find(at));
      Piece raw = new Piece.Sql(new Piece.Written(text.substring(at, end.start()), first));
      at = end.end();
      return raw;
    }
    if (head.word().equals("set") && head.rest().contains("=")) {
      return assignment.matches()
          ? new Piece.Assign(
              assignment.group(1), ExprParser.parse(assignment.group(2)), since(head.from(), first))
          : new Piece.Other(since(head.from(), first));
    }
    boolean defines = List.of("macro", "test").contains(head.word());
    if (!defines && !BLOCKS.contains(head.word())) {
      return new Piece.Other(since(head.from(), first));
    }
    List<Piece> body = body();
    Untranslatable.require(closer.word().equals("end" + head.word()));
    if (defines) {
      return new Piece.Definition(ExprParser.parse(head.rest()), body, since(head.from(), first));
    }
    return head.word().equals("set") && head.rest().matches("\\w+")
        ? new Piece.Capture(head.rest(), body, since(head.from(), first))
        : new Piece.Other(since(head.from(), first));
  }

  /** The offset after a tag's closing marks, which do not count inside a string or a map. */
  private int end(int from, char kind) {
    String marks = kind == '{' ? "}}" : kind + "}";
    char quote = 0;
    int open = 0;
    for (int i = from; i < text.length(); i++) {
      char c = text.charAt(i);
      if (quote != 0) {
        i += c == '\\' ? 1 : 0;
        quote = c == quote ? 0 : quote;
      } else if (open <= 0 && text.startsWith(marks, i)) {
        return i + 2;
      } else if (kind != '#') {
        quote = c == '\'' || c == '"' ? c : 0;
        open += c == '{' ? 1 : c == '}' ? -1 : 0;
      }
    }
    throw new Untranslatable();
  }

  private void sql(List<Piece> pieces, int to, boolean trimsEnd) {
    String sql = text.substring(at, to);
    if (trimsNext
        && !(keepsLines
            && sql.substring(0, sql.length() - sql.stripLeading().length()).contains("\n"))) {
      sql = sql.stripLeading();
    }
    if (trimsEnd && !(keepsLines && sql.substring(sql.stripTrailing().length()).contains("\n"))) {
      sql = sql.stripTrailing();
    }
    if (!sql.isEmpty()) {
      pieces.add(new Piece.Sql(new Piece.Written(sql, lineAt(at))));
    }
  }

  private Piece.Written since(int from, int first) {
    return new Piece.Written(text.substring(from, at), first);
  }

  /** Offsets are asked for in order. */
  private int lineAt(int offset) {
    for (; counted < offset; counted++) {
      line += text.charAt(counted) == '\n' ? 1 : 0;
    }
    return line;
  }
}
