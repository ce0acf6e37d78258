package dev.grainline.time.internal;

import java.lang.ref.Reference;
import java.lang.ref.ReferenceQueue;
import java.lang.ref.WeakReference;
import java.time.ZoneId;
import java.time.zone.ZoneRules;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * The rules that each loaded project has taken from its engine.
 *
 * <p>The released types carry a {@link ZoneId}, which can be given other rules only by registering
 * them for the whole JVM. So they are kept beside it, by the identity of the one object that a
 * project parsed, and for as long as that lives. Another project in the same zone, and any other
 * code, is unaffected.
 */
public final class AdoptedRules {
  private static final Map<Key, ZoneRules> RULES = new ConcurrentHashMap<>();
  private static final ReferenceQueue<ZoneId> GONE = new ReferenceQueue<>();

  private AdoptedRules() {}

  public static void adopt(ZoneId zone, ZoneRules rules) {
    for (Reference<?> gone = GONE.poll(); gone != null; gone = GONE.poll()) {
      RULES.remove((Key) gone);
    }
    RULES.put(new Key(zone, GONE), rules);
  }

  static Optional<ZoneRules> of(ZoneId zone) {
    return Optional.ofNullable(RULES.get(new Key(zone, null)));
  }

  private static final class Key extends WeakReference<ZoneId> {
    private final int hash;

    Key(ZoneId zone, @Nullable ReferenceQueue<ZoneId> queue) {
      super(zone, queue);
      this.hash = System.identityHashCode(zone);
    }

    @Override
    public boolean equals(@Nullable Object other) {
      ZoneId zone = get();
      return this == other || (zone != null && other instanceof Key key && key.refersTo(zone));
    }

    @Override
    public int hashCode() {
      return hash;
    }
  }
}
