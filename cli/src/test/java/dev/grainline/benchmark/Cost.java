package dev.grainline.benchmark;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.TimeUnit;

/**
 * What a whole process took. Memory is its peak resident size, which only Linux tells.
 *
 * @param spilled the most megabytes seen in the engine's temporary folder
 */
record Cost(double seconds, double cpuSeconds, long megabytes, long spilled) {
  private static final int POLL_MILLIS = 25;

  /** Runs a process to its end, and fails with its output if it does. */
  static Cost of(ProcessBuilder command, Path log, Path spills)
      throws IOException, InterruptedException {
    command.redirectErrorStream(true).redirectOutput(log.toFile());
    long start = System.nanoTime();
    Process process = command.start();
    double cpu = 0;
    long peak = 0;
    long spilled = 0;
    while (!process.waitFor(POLL_MILLIS, TimeUnit.MILLISECONDS)) {
      cpu = process.info().totalCpuDuration().map(time -> time.toMillis() / 1e3).orElse(cpu);
      peak = Math.max(peak, peakKilobytes(process));
      File[] files = spills.toFile().listFiles();
      if (files != null) {
        spilled = Math.max(spilled, Arrays.stream(files).mapToLong(File::length).sum());
      }
    }
    double seconds = (System.nanoTime() - start) / 1e9;
    if (process.exitValue() != 0) {
      throw new IllegalStateException(command.command() + " failed:\n" + Files.readString(log));
    }
    return new Cost(seconds, cpu, peak >> 10, spilled >> 20);
  }

  static Cost median(List<Cost> costs) {
    return costs.stream()
        .sorted(Comparator.comparing(Cost::seconds))
        .toList()
        .get(costs.size() / 2);
  }

  private static long peakKilobytes(Process process) {
    try {
      return Files.readAllLines(Path.of("/proc", Long.toString(process.pid()), "status")).stream()
          .filter(line -> line.startsWith("VmHWM:"))
          .mapToLong(line -> Long.parseLong(line.replaceAll("\\D", "")))
          .sum();
    } catch (IOException endedOrNotLinux) {
      return 0;
    }
  }

  @Override
  public String toString() {
    return String.format(
            Locale.ROOT, "%7.2f s  %7.2f s CPU  %5d MB", seconds, cpuSeconds, megabytes)
        + (spilled == 0 ? "" : "  " + spilled + " MB spilled");
  }
}
