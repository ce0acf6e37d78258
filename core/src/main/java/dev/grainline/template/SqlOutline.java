package dev.grainline.template;

import dev.grainline.sql.internal.parse.Grammar;
import dev.grainline.sql.internal.parse.Lexer;
import dev.grainline.sql.internal.parse.Token;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What must be known of a template's SQL before its tags are read: comments, quotes and calls. */
final class SqlOutline {
  private static final Pattern OPAQUE_TAG = Pattern.compile("\\{\\{[>!]");
  private static final Set<Token.Kind> QUOTED =
      Set.of(Token.Kind.STRING, Token.Kind.QUOTED_NAME, Token.Kind.UNCLOSED);

  private final StringBuilder tags;
  private final Map<Integer, CallSyntax> calls = new HashMap<>();
  private final BitSet quoted = new BitSet();
  private final List<Integer> jinja = new ArrayList<>();
  private final boolean endsInComment;

  SqlOutline(String text, Grammar grammar) {
    tags = new StringBuilder(text);
    blankCallsAndComments(text);
    // The comma goes missing if the text ends in a comment.
    List<Token> tokens = Lexer.tokens(tags + ",", grammar);
    endsInComment = tokens.size() < 2 || tokens.get(tokens.size() - 2).to() <= text.length();
    int end = 0;
    for (Token token : tokens) {
      int from = Math.min(token.from(), text.length());
      blankComments(end, from);
      end = Math.min(token.to(), text.length());
      if (token.kind() == Token.Kind.UNCLOSED && text.startsWith("/*", from)) {
        blank(from, end);
      } else if (QUOTED.contains(token.kind())) {
        quoted.set(from, end);
      } else if (token.is("{")
          && (text.startsWith("{%", from) || text.startsWith("{#", from))
          && !text.startsWith("{{", from - 1)) {
        jinja.add(from);
      }
    }
  }

  /** The text, as long as before, with SQL comments and the insides of calls blanked. */
  String tags() {
    return tags.toString();
  }

  Optional<CallSyntax> callAt(int offset) {
    return Optional.ofNullable(calls.get(offset));
  }

  boolean isQuoted(int offset) {
    return quoted.get(offset);
  }

  /** Where Jinja statements and comments start. */
  List<Integer> jinja() {
    return jinja;
  }

  /** Whether a comment would swallow what is put after the text on the same line. */
  boolean endsInComment() {
    return endsInComment;
  }

  /** These tags may hold quotes and dashes, which say nothing about the SQL around them. */
  private void blankCallsAndComments(String text) {
    Matcher start = OPAQUE_TAG.matcher(text);
    int at = 0;
    while (start.find(at)) {
      at = start.end();
      int close;
      if (start.group().endsWith("!")) {
        close = text.indexOf("}}", at);
      } else {
        Optional<CallSyntax> call = CallSyntax.read(text, start.start());
        call.ifPresent(read -> calls.put(start.start(), read));
        close = call.map(read -> read.end() - 2).orElse(-1);
      }
      if (close >= 0) {
        blank(at, close);
        at = close;
      }
    }
  }

  /** Blanks what stands between two tokens, but for the white space around it. */
  private void blankComments(int from, int to) {
    String gap = tags.substring(from, to);
    if (gap.contains("--") || gap.contains("/*")) {
      blank(to - gap.stripLeading().length(), from + gap.stripTrailing().length());
    }
  }

  private void blank(int from, int to) {
    for (int at = from; at < to; at++) {
      if (tags.charAt(at) != '\n') {
        tags.setCharAt(at, ' ');
      }
    }
  }
}
