package dev.grainline.internal;

/** A thread whose stack holds the deepest SQL that is allowed, also while an engine plans it. */
public final class DeepThread extends Thread {
  /** Address space only: a page takes memory once it is used. */
  private static final long STACK_BYTES = 512L << 20;

  public DeepThread(Runnable work, String name) {
    super(null, work, name, STACK_BYTES);
  }
}
