package io.roundhouse.tests;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Checks that the manual's links lead somewhere. It fetches nothing from other sites. */
class LinksTest {

  @ParameterizedTest
  @MethodSource("io.roundhouse.tests.Page#all")
  void everyLinkLeadsToAFileAndItsHeading(Page page) {
    assertThat(page.links()).allSatisfy(link -> assertLeadsSomewhere(page.file(), link));
  }

  @Test
  void theIndexListsEveryPage() throws IOException {
    Page index = Page.read(Page.ROOT.resolve("docs/README.md"));

    assertThat(Page.all())
        .filteredOn(page -> page.file().startsWith(index.file().getParent()) && !page.equals(index))
        .isNotEmpty()
        .allSatisfy(
            page -> assertThat(index.links()).contains(page.file().getFileName().toString()));
  }

  @Test
  void thePagesThatSourcesAndSamplesNameExist() throws IOException {
    Pattern mention = Pattern.compile("docs/[\\w/-]+\\.md(#[\\w-]+)?");
    List<String> mentions = new ArrayList<>();
    for (Path file : sources()) {
      mention
          .matcher(Files.readString(file))
          .results()
          .map(MatchResult::group)
          .forEach(mentions::add);
    }

    assertThat(mentions).isNotEmpty().allSatisfy(link -> assertLeadsSomewhere(Launch.SCRIPT, link));
  }

  /** Stays out of the target folders, where other tests make and delete files meanwhile. */
  private static List<Path> sources() throws IOException {
    List<Path> sources = new ArrayList<>();
    try (Stream<Path> modules = Files.list(Page.ROOT)) {
      for (Path folder :
          modules
              .flatMap(module -> Stream.of(module.resolve("src"), module.resolve("samples")))
              .filter(Files::isDirectory)
              .toList()) {
        try (Stream<Path> files = Files.walk(folder)) {
          files
              .filter(file -> file.toString().matches(".*\\.(java|conf|yaml)"))
              .forEach(sources::add);
        }
      }
    }
    return sources;
  }

  private static void assertLeadsSomewhere(Path from, String link) throws IOException {
    URI address = URI.create(link);
    if (address.isAbsolute()) {
      assertThat(address).hasScheme("https");
      return;
    }
    Path target = address.getPath().isEmpty() ? from : from.resolveSibling(address.getPath());
    assertThat(target).exists();
    if (address.getFragment() != null) {
      assertThat(Page.read(target).anchors()).as(link).contains(address.getFragment());
    }
  }
}
