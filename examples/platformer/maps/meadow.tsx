<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.8" name="meadow" tilewidth="64" tileheight="64" tilecount="272" columns="16">
 <image source="meadow.png" width="1024" height="1088"/>
 <tile id="36">
  <animation>
   <frame tileid="36" duration="180"/>
   <frame tileid="37" duration="180"/>
   <frame tileid="38" duration="180"/>
   <frame tileid="39" duration="180"/>
  </animation>
 </tile>
</tileset>
