package dev.grainline.diagnostic;

import static java.util.stream.Collectors.joining;

import java.util.Collection;
import java.util.Locale;
import java.util.Optional;
import java.util.TreeSet;

/** Finds what a misspelled name was meant to be. */
public final class Suggestions {
  private static final int MOST_LISTED = 30;

  private Suggestions() {}

  /** The fix for an unknown name: the nearest known one, or else the choices. */
  public static String fix(String name, Collection<String> known) {
    return nearest(name, known)
        .map(match -> "did you mean \"" + match + "\"?")
        .orElseGet(() -> choices(known));
  }

  public static Optional<String> nearest(String name, Collection<String> known) {
    String wanted = name.toLowerCase(Locale.ROOT);
    int best = Math.max(2, wanted.length() / 3) + 1;
    String match = null;
    for (String candidate : new TreeSet<>(known)) {
      if (Math.abs(candidate.length() - wanted.length()) < best) {
        int distance = distance(wanted, candidate.toLowerCase(Locale.ROOT));
        if (distance < best && distance < wanted.length()) {
          best = distance;
          match = candidate;
        }
      }
    }
    return Optional.ofNullable(match);
  }

  private static String choices(Collection<String> known) {
    if (known.isEmpty()) {
      return "there are none to choose from";
    }
    String listed = known.stream().sorted().limit(MOST_LISTED).collect(joining(", "));
    return "use one of: " + listed + (known.size() > MOST_LISTED ? ", ..." : "");
  }

  /** Edit distance, in which swapping two neighbours is one edit. */
  private static int distance(String a, String b) {
    int[][] cost = new int[a.length() + 1][b.length() + 1];
    for (int i = 0; i <= a.length(); i++) {
      for (int j = 0; j <= b.length(); j++) {
        if (i == 0 || j == 0) {
          cost[i][j] = i + j;
          continue;
        }
        int replace = cost[i - 1][j - 1] + (a.charAt(i - 1) == b.charAt(j - 1) ? 0 : 1);
        cost[i][j] = Math.min(replace, Math.min(cost[i - 1][j], cost[i][j - 1]) + 1);
        if (i > 1
            && j > 1
            && a.charAt(i - 1) == b.charAt(j - 2)
            && a.charAt(i - 2) == b.charAt(j - 1)) {
          cost[i][j] = Math.min(cost[i][j], cost[i - 2][j - 2] + 1);
        }
      }
    }
    return cost[a.length()][b.length()];
  }
}
