package dev.grainline.git.internal;

/** Whether JGit is kept from the machine's git settings. Asking loads nothing of JGit's. */
public final class GitSettings {
  private static volatile boolean isIsolated;

  private GitSettings() {}

  /** This affects every user of JGit in the process, so it is for a program that owns its JVM. */
  public static void isolate() {
    isIsolated = true;
  }

  public static boolean isIsolated() {
    return isIsolated;
  }
}
