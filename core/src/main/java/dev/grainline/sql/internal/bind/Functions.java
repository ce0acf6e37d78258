package dev.grainline.sql.internal.bind;

import dev.grainline.sql.internal.parse.Grammar;
import dev.grainline.sql.internal.parse.Name;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * An engine's built-in names, from the resource named after its grammar. There, a word that ends
 * with a colon starts the list of one {@link Group}.
 */
public final class Functions {
  /** What a name is. It may be several of these. */
  public enum Group {
    SCALAR,
    AGGREGATE,
    /** Gives any number of rows in a SELECT. */
    ROWS,
    /** A table function whose rows follow from its arguments. */
    GENERATOR,
    CLOCK,
    /** Reads the clock when its time is left out. */
    CLOCK_BY_DEFAULT,
    VOLATILE,
    /** Is called without parentheses. */
    BARE,
    /** A column or a qualifier that the engine provides. */
    HIDDEN,
    /** Takes a bare unit of time as the first of three arguments. */
    UNIT_FIRST,
    /** Its result depends on how its arguments are named. */
    NAMING,
    /** Gives a list. */
    LIST,
    /** Is quoted in the names that the engine makes up. */
    KEYWORD
  }

  private static final Map<Grammar, Functions> LOADED = new ConcurrentHashMap<>();

  private final Map<Group, Set<String>> groups = new EnumMap<>(Group.class);

  private Functions(Grammar grammar) {
    String resource = grammar.name().toLowerCase(Locale.ROOT) + ".txt";
    try (InputStream in = Objects.requireNonNull(Functions.class.getResourceAsStream(resource))) {
      Set<String> group = new HashSet<>();
      String text = new String(in.readAllBytes(), StandardCharsets.UTF_8);
      for (String word : text.replace('\r', ' ').replace('\n', ' ').split(" ", -1)) {
        if (word.endsWith(":")) {
          group = new HashSet<>();
          groups.put(Group.valueOf(word.substring(0, word.length() - 1)), group);
        } else if (!word.isEmpty()) {
          group.add(word);
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public static Functions of(Grammar grammar) {
    return LOADED.computeIfAbsent(grammar, Functions::new);
  }

  public boolean is(String name, Group group) {
    return groups.getOrDefault(group, Set.of()).contains(name);
  }

  boolean isKnown(String name) {
    return is(name, Group.SCALAR) || is(name, Group.AGGREGATE) || is(name, Group.ROWS);
  }

  /** Whether a name is a call, even where an open relation might have such a column. */
  boolean isBare(Name name) {
    String key = Entries.key(name.text());
    return !name.isQuoted() && !key.equals("user") && is(key, Group.BARE);
  }

  boolean isHidden(Name name) {
    String key = Entries.key(name.text());
    return is(key, Group.HIDDEN) || key.startsWith("$") || key.startsWith("unnamed_subquery");
  }

  /** Why a call with so many arguments can give another result each time, if it can. */
  public Effect.@Nullable Kind effect(String name, int arguments) {
    if (is(name, Group.CLOCK)
        || (is(name, Group.CLOCK_BY_DEFAULT) && arguments < (name.equals("age") ? 2 : 1))) {
      return Effect.Kind.CLOCK;
    }
    return is(name, Group.VOLATILE) ? Effect.Kind.VOLATILE : null;
  }
}
