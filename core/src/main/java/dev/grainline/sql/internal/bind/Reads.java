package dev.grainline.sql.internal.bind;

import dev.grainline.sql.internal.parse.From;
import dev.grainline.sql.internal.parse.Name;
import dev.grainline.sql.internal.parse.Parsed;
import dev.grainline.sql.internal.parse.Range;
import dev.grainline.sql.internal.parse.Syntax;
import dev.grainline.sql.internal.parse.Token;
import dev.grainline.sql.internal.parse.Trees;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Finds what a query reads. For one that is not understood, it errs towards too much. */
final class Reads {
  private Reads() {}

  static Read of(From.Table table, boolean hasAlias) {
    Read.Kind kind = table.isTag() ? Read.Kind.TAG : Read.Kind.TABLE;
    return new Read(kind, dotted(table.name()), hasAlias, table.range());
  }

  static Read of(From.Function function, boolean hasAlias, Functions functions) {
    String name = nameOf(function);
    boolean isGenerator =
        functions.is(name, Functions.Group.GENERATOR) || functions.is(name, Functions.Group.ROWS);
    return new Read(
        isGenerator ? Read.Kind.GENERATOR : Read.Kind.FUNCTION, name, hasAlias, function.range());
  }

  static String nameOf(From.Function function) {
    return Entries.key(dotted(function.call().name()));
  }

  private static String dotted(List<Name> parts) {
    List<String> texts = new ArrayList<>(parts.size());
    for (Name part : parts) {
      texts.add(part.text());
    }
    return String.join(".", texts);
  }

  /** What binding found, and what only the tree or the tokens show. */
  static List<Read> salvaged(Parsed<?> parsed, Binding binding) {
    Map<Range, Read> reads = new LinkedHashMap<>();
    binding.reads.forEach(read -> reads.put(read.range(), read));
    List<Token> tokens = parsed.tokens();
    Set<String> defined = new HashSet<>();
    Set<Range> aliased = new HashSet<>();
    for (Syntax node : Trees.all(parsed.tree())) {
      if (node instanceof Syntax.Cte cte) {
        defined.add(Entries.key(cte.name().text()));
      } else if (node instanceof From.Aliased alias) {
        aliased.add(alias.input().range());
      } else if (node instanceof From.Table table
          && !defined.contains(Entries.key(dotted(table.name())))) {
        reads.putIfAbsent(table.range(), of(table, aliased.contains(table.range())));
      } else if (node instanceof From.Function function) {
        reads.putIfAbsent(
            function.range(), of(function, aliased.contains(function.range()), binding.functions));
      }
    }
    for (int i = 0; i < tokens.size() - 1; i++) {
      Token token = tokens.get(i);
      if (token.kind() == Token.Kind.TAG
          && isRelation(token.text())
          && !tokens.get(i + 1).is(".")) {
        // Nothing may be put after a tag whose surroundings are not known.
        reads.putIfAbsent(
            token.range(), new Read(Read.Kind.TAG, token.text(), true, token.range()));
      }
    }
    return reads.values().stream()
        .sorted(Comparator.comparingInt(read -> read.range().from()))
        .toList();
  }

  static boolean isRelation(String tag) {
    return tag.contains(".") || tag.equals("this") || tag.equals("previous");
  }

  /** The effects that binding found, and those that the tokens show. */
  static List<Effect> salvagedEffects(Parsed<?> parsed, Binding binding) {
    Map<Integer, Effect> effects = new LinkedHashMap<>();
    binding.effects.forEach(effect -> effects.putIfAbsent(effect.range().from(), effect));
    List<Token> tokens = parsed.tokens();
    for (int i = 0; i < tokens.size() - 1; i++) {
      Token token = tokens.get(i);
      boolean isCall =
          tokens.get(i + 1).is("(") || binding.functions.is(token.key(), Functions.Group.BARE);
      Effect.Kind kind = isCall ? binding.functions.effect(token.key(), 0) : null;
      if (kind != null) {
        effects.putIfAbsent(token.from(), new Effect(kind, token.key(), token.range()));
      }
    }
    return List.copyOf(effects.values());
  }
}
