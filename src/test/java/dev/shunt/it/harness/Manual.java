package dev.shunt.it.harness;

import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.regex.Pattern;

/** The recipes in {@code docs}, as they are printed there. */
public final class Manual {
  private static final Pattern BLOCK =
      Pattern.compile("(?m)^```\\w+\\n((?s:.*?))^```|^ {4}(\\S.*)");

  private Manual() {}

  /** The one fenced block or indented line of the page that holds this text. */
  public static String recipe(String page, String text) throws IOException {
    List<String> recipes =
        BLOCK
            .matcher(Files.readString(Jars.built("docs/" + page)))
            .results()
            .map(block -> block.group(1) != null ? block.group(1) : block.group(2))
            .filter(block -> block.contains(text))
            .toList();
    if (recipes.size() != 1) {
      throw new AssertionError(page + " has " + recipes.size() + " recipes with " + text);
    }
    return recipes
        .get(0)
        .replace("/path/to/dummy.jar", Jars.dummy().toString())
        .replace("/opt/shunt/repository", Jars.shunt().resolveSibling("repository").toString());
  }
}
