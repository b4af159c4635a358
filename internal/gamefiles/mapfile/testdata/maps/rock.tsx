<?xml version="1.0" encoding="UTF-8"?>
<tileset name="rock" tilewidth="16" tileheight="8" margin="2" spacing="2">
 <image source="art.png" trans="ff00ff"/>
 <tile id="1" type="Rock">
  <properties>
   <property name="collides" type="bool" value="true"/>
   <property name="gold" type="int" value="1"/>
  </properties>
 </tile>
 <tile id="2">
  <objectgroup><object id="1" x="0" y="0" width="4" height="4"/></objectgroup>
  <animation><frame tileid="2" duration="100"/><frame tileid="3" duration="50"/></animation>
 </tile>
</tileset>
