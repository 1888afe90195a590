<?xml version="1.0" encoding="UTF-8"?>
<assembly xmlns="http://maven.apache.org/ASSEMBLY/2.2.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
          xsi:schemaLocation="http://maven.apache.org/ASSEMBLY/2.2.0 https://maven.apache.org/xsd/assembly-2.2.0.xsd">
  <id>archive</id>
  <formats>
    <format>tar.gz</format>
  </formats>

  <dependencySets>
    <dependencySet>
      <outputDirectory>lib</outputDirectory>
      <fileMode>0644</fileMode>
      <excludes>
        <exclude>org.agrona:agrona</exclude>
      </excludes>
    </dependencySet>
  </dependencySets>

  <fileSets>
    <fileSet>
      <directory>src/dist/bin</directory>
      <outputDirectory>bin</outputDirectory>
      <fileMode>0755</fileMode>
    </fileSet>
    <fileSet>
      <directory>src/dist</directory>
      <outputDirectory/>
      <excludes>
        <exclude>bin/**</exclude>
      </excludes>
    </fileSet>
    <!-- The manual, and what it links to. -->
    <fileSet>
      <directory>${project.basedir}/..</directory>
      <outputDirectory/>
      <includes>
        <include>LICENSE</include>
        <include>*.md</include>
        <include>docs/**</include>
        <include>config/samples/**</include>
        <include>config/src/main/resources/reference.conf</include>
        <include>examples/src/main/java/**</include>
        <include>bench/mpi-bench.c</include>
      </includes>
    </fileSet>
  </fileSets>

  <files>
    <file>
      <source>${project.basedir}/../.mvn/find-jdk.sh</source>
      <outputDirectory>lib</outputDirectory>
    </file>
    <file>
      <source>${project.build.directory}/completion.bash</source>
      <outputDirectory>share/bash-completion/completions</outputDirectory>
      <destName>roundhouse</destName>
    </file>
  </files>
</assembly>
