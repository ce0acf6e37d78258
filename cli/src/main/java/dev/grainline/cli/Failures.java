package dev.grainline.cli;

import dev.grainline.diagnostic.GrainlineException;
import dev.grainline.diagnostic.Outcome;
import dev.grainline.diagnostic.Suggestions;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.UnmatchedArgumentException;

/** Tells the user why a command ended early, never with a stack trace. */
final class Failures {
  private static final Pattern SECRET_NAME = Pattern.compile("(?i)PASS|PWD.|TOKEN|SECRET|KEY|HOOK");
  private static final int SHORTEST_SECRET = 4;

  private Failures() {}

  static Outcome report(Throwable failure, Console console) {
    console.status("");
    if (failure instanceof Console.OutputFailure output && output.isClosedPipe()) {
      return Outcome.DONE;
    }
    try {
      console.flush();
    } catch (Console.OutputFailure alsoFailed) {
      // The first failure is the one to report.
    }
    if (failure instanceof GrainlineException expected) {
      console.say(expected.getMessage());
      return expected.outcome();
    }
    console.say(conceal(explain(failure), console) + log(failure, console));
    return Outcome.FAILED;
  }

  static GrainlineException usage(ParameterException mistake) {
    CommandSpec command = mistake.getCommandLine().getCommandSpec();
    String fix = "";
    if (mistake instanceof UnmatchedArgumentException unmatched && unmatched.isUnknownOption()) {
      String option = unmatched.getUnmatched().get(0).split("=", -1)[0];
      List<String> known =
          command.optionsMap().keySet().stream().filter(name -> name.startsWith("--")).toList();
      fix =
          Suggestions.nearest(option, known).map(name -> "; did you mean " + name + "?").orElse("");
    }
    return GrainlineException.invalid(
        mistake.getMessage() + fix + "\nSee \"" + command.qualifiedName() + " --help\".");
  }

  static GrainlineException cannotWrite(Path path, IOException cause) {
    return new GrainlineException(
        Outcome.FAILED, "cannot write " + path + ": " + reason(cause), cause);
  }

  private static String reason(IOException failure) {
    if (failure instanceof FileSystemException file && file.getReason() == null) {
      if (file instanceof AccessDeniedException) {
        return file.getFile() + ": permission denied";
      }
      if (file instanceof FileAlreadyExistsException) {
        return file.getFile() + " is in the way";
      }
      if (file instanceof NoSuchFileException) {
        return file.getFile() + " does not exist";
      }
    }
    return String.valueOf(failure.getMessage());
  }

  private static String explain(Throwable failure) {
    if (failure instanceof OutOfMemoryError) {
      return "Java ran out of memory. Give it more, as in GRAINLINE_JAVA_OPTS=-Xmx2g.";
    }
    if (failure instanceof UncheckedIOException unchecked && unchecked.getCause() != null) {
      return "cannot read or write a file: " + reason(unchecked.getCause());
    }
    return "Grainline failed unexpectedly, which is a bug: "
        + failure.toString().lines().findFirst().orElse("");
  }

  /** Keeps the stack trace, and returns the sentence that says where. */
  private static String log(Throwable failure, Console console) {
    StringWriter trace = new StringWriter();
    failure.printStackTrace(new PrintWriter(trace));
    try {
      Path file =
          console.logs().isPresent()
              ? Files.createTempFile(
                  Files.createDirectories(console.logs().get()), "error-", ".log")
              : Files.createTempFile("grainline-error-", ".log");
      Files.writeString(
          file,
          "%s grainline %s, Java %s%n%s"
              .formatted(
                  console.host().clock().instant(),
                  Version.current(),
                  Runtime.version(),
                  conceal(trace.toString(), console)));
      return "\nThe details are in " + console.display(file);
    } catch (IOException e) {
      return "\nThe details could not be logged: " + reason(e);
    }
  }

  /** Nobody vetted an unexpected failure's text, and secrets come from the environment. */
  private static String conceal(String text, Console console) {
    String safe = text;
    for (Map.Entry<String, String> variable : console.host().environment().entrySet()) {
      if (SECRET_NAME.matcher(variable.getKey()).find()
          && variable.getValue().length() >= SHORTEST_SECRET) {
        safe = safe.replace(variable.getValue(), "***");
      }
    }
    return safe;
  }
}
