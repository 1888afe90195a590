<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.roundhouse</groupId>
    <artifactId>roundhouse-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>roundhouse</artifactId>
  <name>Roundhouse</name>
  <description>The public API and the actors behind it</description>

  <properties>
    <module.name>io.roundhouse</module.name>
    <agrona.package>io.roundhouse.internal.agrona</agrona.package>
  </properties>

  <dependencies>
    <dependency>
      <groupId>com.google.errorprone</groupId>
      <artifactId>error_prone_annotations</artifactId>
      <version>2.46.0</version>
    </dependency>
    <dependency>
      <groupId>io.roundhouse</groupId>
      <artifactId>roundhouse-config</artifactId>
    </dependency>
    <dependency>
      <groupId>io.roundhouse</groupId>
      <artifactId>roundhouse-schedules</artifactId>
    </dependency>
    <dependency>
      <groupId>io.roundhouse</groupId>
      <artifactId>roundhouse-transport</artifactId>
    </dependency>
    <dependency>
      <groupId>com.typesafe</groupId>
      <artifactId>config</artifactId>
    </dependency>
    <dependency>
      <groupId>com.typesafe.akka</groupId>
      <artifactId>akka-actor-typed_2.13</artifactId>
    </dependency>
    <dependency>
      <groupId>org.agrona</groupId>
      <artifactId>agrona</artifactId>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-api</artifactId>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-simple</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>net.jqwik</groupId>
      <artifactId>jqwik</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>com.typesafe.akka</groupId>
      <artifactId>akka-actor-testkit-typed_2.13</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <executions>
          <execution>
            <id>no-api-javadoc</id>
            <phase>none</phase>
          </execution>
        </executions>
      </plugin>
      <!-- Javadoc's own check for missing comments would also demand every @param and @return. -->
      <plugin>
        <artifactId>maven-checkstyle-plugin</artifactId>
        <dependencies>
          <dependency>
            <groupId>com.puppycrawl.tools</groupId>
            <artifactId>checkstyle</artifactId>
            <version>12.1.2</version>
          </dependency>
        </dependencies>
        <executions>
          <execution>
            <id>public-types-documented</id>
            <phase>install</phase>
            <goals>
              <goal>check</goal>
            </goals>
            <configuration>
              <excludes>**/internal/**</excludes>
              <checkstyleRules>
                <module name="Checker">
                  <module name="TreeWalker">
                    <module name="MissingJavadocType">
                      <property name="scope" value="protected"/>
                    </module>
                  </module>
                </module>
              </checkstyleRules>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-javadoc-plugin</artifactId>
        <executions>
          <execution>
            <phase>install</phase>
            <goals>
              <goal>jar</goal>
            </goals>
            <configuration>
              <excludePackageNames>io.roundhouse.internal:io.roundhouse.internal.*</excludePackageNames>
              <doclint>all,-missing</doclint>
              <legacyMode>true</legacyMode>
              <detectJavaApiLink>false</detectJavaApiLink>
              <detectOfflineLinks>false</detectOfflineLinks>
              <bottom>Licensed under Apache-2.0.</bottom>
              <quiet>true</quiet>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <groupId>org.codehaus.mojo</groupId>
        <artifactId>exec-maven-plugin</artifactId>
        <executions>
          <execution>
            <id>pad-stages</id>
            <phase>process-classes</phase>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-shade-plugin</artifactId>
      </plugin>
      <!-- Named here so that it runs after those above. -->
      <plugin>
        <artifactId>maven-install-plugin</artifactId>
      </plugin>
    </plugins>
  </build>
</project>
