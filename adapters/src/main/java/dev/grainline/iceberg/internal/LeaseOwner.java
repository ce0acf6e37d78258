package dev.grainline.iceberg.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.grainline.sql.TableName;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * One opening of a target. Its id is part of the name of its lease and of its staging tables, and
 * is the source of its statements, so all that it leaves behind can be traced to it.
 *
 * @param machine the same for two processes only if each can see whether the other is alive
 */
public record LeaseOwner(String machine, long pid, String token) {
  private static final Pattern NAME =
      Pattern.compile("([a-z]+)_([0-9a-f]{12})_(\\d{1,18})_([0-9a-f]{12})(?:_\\d+)?");
  private static final String THIS_MACHINE =
      shorten(UUID.nameUUIDFromBytes(describeMachine().getBytes(UTF_8)));

  public static LeaseOwner fresh() {
    return new LeaseOwner(THIS_MACHINE, ProcessHandle.current().pid(), shorten(UUID.randomUUID()));
  }

  /** The holder that made a table or view, if that has this purpose. */
  public static Optional<LeaseOwner> of(String purpose, TableName table) {
    Matcher name = NAME.matcher(table.name());
    return name.matches() && name.group(1).equals(purpose)
        ? Optional.of(new LeaseOwner(name.group(2), Long.parseLong(name.group(3)), name.group(4)))
        : Optional.empty();
  }

  public String name(String purpose) {
    return purpose + "_" + machine + "_" + pid + "_" + token;
  }

  public String source() {
    return "grainline-" + token;
  }

  /** False for a holder on another machine, which may or may not be alive. */
  public boolean isKnownDead() {
    return machine.equals(THIS_MACHINE)
        && !ProcessHandle.of(pid).map(ProcessHandle::isAlive).orElse(false);
  }

  /** Containers share a boot but not their process ids, and users may not see each other's. */
  private static String describeMachine() {
    try {
      return Files.readString(Path.of("/proc/sys/kernel/random/boot_id"))
          + Files.readSymbolicLink(Path.of("/proc/self/ns/pid"))
          + System.getProperty("user.name");
    } catch (IOException notLinux) {
      return UUID.randomUUID().toString();
    }
  }

  private static String shorten(UUID id) {
    return id.toString().substring(24);
  }
}
