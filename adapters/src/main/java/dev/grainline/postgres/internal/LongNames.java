package dev.grainline.postgres.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import java.util.regex.Pattern;

/**
 * PostgreSQL cuts a name at 63 bytes, and two may then be one. A longer name is sent as its start
 * and a digest of the whole, and is known again when it comes back.
 */
final class LongNames {
  private static final int MOST_BYTES = 63;
  private static final int DIGITS = 12;
  private static final Pattern SHORTENED = Pattern.compile("(?s).{12,}_[0-9a-f]{" + DIGITS + "}");

  private final Map<String, String> whole = new ConcurrentHashMap<>();
  private final Set<String> unsaved = ConcurrentHashMap.newKeySet();
  private final Supplier<List<String>> saved;
  private final AtomicBoolean isLoaded = new AtomicBoolean();

  /** {@code saved} gives the long names that earlier runs have used. */
  LongNames(Supplier<List<String>> saved) {
    this.saved = saved;
  }

  static String shorten(String name) {
    if (name.length() * 3 <= MOST_BYTES || name.getBytes(UTF_8).length <= MOST_BYTES) {
      return name;
    }
    String start =
        name.substring(
            0,
            name.offsetByCodePoints(
                0, Math.min(MOST_BYTES, name.codePointCount(0, name.length()))));
    while (start.getBytes(UTF_8).length > MOST_BYTES - DIGITS - 1) {
      start = start.substring(0, start.offsetByCodePoints(start.length(), -1));
    }
    return start + "_" + CompositeTypes.digest(name).substring(0, DIGITS);
  }

  /** As {@link #shorten}, and the name is known from now on. */
  String send(String name) {
    String sent = shorten(name);
    if (!sent.equals(name) && whole.put(sent, name) == null) {
      unsaved.add(name);
    }
    return sent;
  }

  String restore(String name) {
    if (name.getBytes(UTF_8).length > MOST_BYTES - 4
        && !whole.containsKey(name)
        && SHORTENED.matcher(name).matches()
        && !isLoaded.get()) {
      saved.get().forEach(each -> whole.put(shorten(each), each));
      isLoaded.set(true);
    }
    return whole.getOrDefault(name, name);
  }

  /** The names that have been sent since this was last asked. */
  List<String> takeUnsaved() {
    return List.copyOf(unsaved).stream().filter(unsaved::remove).toList();
  }
}
